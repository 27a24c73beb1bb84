import { promptTokens } from "@plimsoll/core/history/message";
import { AT } from "@plimsoll/core/tokens/features";
import { addMeasures, type Measure, NOTHING, sumOfKinds } from "@plimsoll/core/tokens/measure";
import { calibrationFor, type Meter, predictCall } from "@plimsoll/core/tokens/meter";
import { type Attribution, attribute } from "@plimsoll/core/usage/attribution";
import type { Piece } from "@plimsoll/core/usage/piece";
import type { CatalogueModel } from "@plimsoll/pi/catalogue/catalogue";
import { contextAfter } from "@plimsoll/pi/session/context";
import { NO_MODEL } from "@plimsoll/pi/session/messages";
import type { AnalysedCall } from "../session/call-analysis.ts";
import type { EntryRecord } from "../session/open-session-records.ts";
import { isSystemPart, type Part, pieceOf, type RequestPiece, UNRECORDED_PIECE } from "../session/request-pieces.ts";
import type { SessionAnalysis } from "../session/session-analysis.ts";

/** A place on a branch where a model is about to be called, really or in a what-if. */
export class Moment {
  /** The entries before the call. */
  readonly path: readonly EntryRecord[];
  readonly to: string;
  /** Undefined for a model that is in no catalogue. */
  readonly model: CatalogueModel | undefined;
  /** What Pi holds as the context. */
  readonly parts: readonly Part[];
  readonly lastCall: AnalysedCall | undefined;
  readonly lastBilled: AnalysedCall | undefined;
  /** Learned from the calls before this one or, if none was billed, from those after it. */
  readonly meter: Meter;

  constructor(analysis: SessionAnalysis, path: readonly EntryRecord[], to: string) {
    const calls = analysis.callsOn(path).filter(({ model }) => model !== NO_MODEL);
    this.path = path;
    this.to = to;
    this.model = analysis.catalogue.find(to);
    this.parts = contextAfter(path);
    this.lastCall = calls.at(-1);
    this.lastBilled = calls.findLast(({ usage }) => promptTokens(usage) > 0);
    this.meter = this.lastBilled ? analysis.meterAfter(path) : hindsight(analysis, path);
  }

  /** Pi's context as a model would be sent it, and count it. */
  sizeFor(model: string): Attribution<RequestPiece> {
    const pieces = this.parts.map((part) => pieceOf(part, model));
    return this.size(this.parts.some(isSystemPart) ? pieces : [UNRECORDED_PIECE, ...pieces], model);
  }

  size<P extends Piece>(held: readonly P[], model: string): Attribution<P> {
    const isBlind = model === this.to && this.model?.acceptsImages === false;
    const pieces = isBlind ? held.map(withoutImages) : held;
    const tokens = predictCall(this.meter, { model, measure: measureOf(pieces), extendsLast: false });
    const call = { model, tokens, reported: false, pieces, extendsPrevious: false };
    return attribute(undefined, call, calibrationFor(this.meter, model));
  }
}

/** A later request is no anchor for an earlier one, so only the calibrations are taken. */
function hindsight(analysis: SessionAnalysis, path: readonly EntryRecord[]): Meter {
  const { model, gauges } = analysis.meterAfter(analysis.session.tree.branchThrough(path.at(-1)?.id));
  return {
    model,
    gauges: Object.fromEntries(Object.entries(gauges).map(([key, { calibration }]) => [key, { calibration }])),
  };
}

export function imagesIn(measures: Piece["measures"]): number {
  return sumOfKinds(measures)[AT.image] ?? 0;
}

function withoutImages<P extends Piece>(piece: P): P {
  if (imagesIn(piece.measures) === 0) return piece;
  const kinds = Object.entries(piece.measures).map(([kind, size]) => [
    kind,
    size.with(AT.image, 0).with(AT.megapixel, 0),
  ]);
  return { ...piece, measures: Object.fromEntries(kinds) };
}

function measureOf(pieces: readonly Piece[]): Measure {
  return pieces.reduce((total, { measures }) => addMeasures(total, sumOfKinds(measures)), NOTHING);
}
