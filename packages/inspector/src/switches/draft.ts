import { tokensOf } from "@plimsoll/core/tokens/calibration";
import { calibrationFor } from "@plimsoll/core/tokens/meter";
import { sum } from "@plimsoll/core/usage/apportion";
import type { Piece, SizedPiece } from "@plimsoll/core/usage/piece";
import { totalOf } from "@plimsoll/core/usage/tokens-by-kind";
import type { AnalysedCall } from "../session/call-analysis.ts";
import { callPointOf } from "../session/call-point.ts";
import type { RequestPiece } from "../session/request-pieces.ts";
import { type Finding, imagesSent, type Share, thinkingLost } from "./effects.ts";
import { imagesIn, type Moment } from "./moment.ts";
import type { Aspect, RequestSize } from "./switch-views.ts";

/** An outcome whose entries have no labels yet. */
export interface Draft {
  request: RequestSize;
  findings: Record<Aspect, Finding>;
  /** Completes a sentence that starts with "Pi alone" or "Plimsoll". */
  gist: string;
}

export function recordedSize(call: AnalysedCall): RequestSize {
  const { tokens, byKind, basis, number } = callPointOf(call);
  return { tokens, byKind, basis, call: number };
}

export function sharesOf(pieces: readonly SizedPiece<RequestPiece>[]): Share[] {
  return pieces.flatMap(({ piece, byKind }) =>
    piece.part && totalOf(byKind) > 0 ? { entryId: piece.part.entry.id, tokens: totalOf(byKind) } : [],
  );
}

/** The thinking in the context that the new model is not sent. */
export function thinkingAt({ parts, to, lastCall, meter }: Moment): Finding {
  if (lastCall?.model === to) return thinkingLost([]);
  const shares = parts.flatMap(({ entry: { id, model, measures } }) =>
    measures.thinking && model && model !== to
      ? { entryId: id, tokens: tokensOf(measures.thinking, calibrationFor(meter, model)) }
      : [],
  );
  return thinkingLost(shares);
}

export function imagesAt(
  { model }: Moment,
  held: readonly { entryId: string | null; measures: Piece["measures"] }[],
): Finding {
  const holders = held.filter(({ measures }) => imagesIn(measures) > 0);
  const shares = holders.flatMap(({ entryId }) => (entryId ? { entryId, tokens: 0 } : []));
  return imagesSent(sum(holders.map(({ measures }) => imagesIn(measures))), shares, model);
}
