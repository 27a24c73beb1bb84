import type { TokensByKind } from "../history/content-kind.ts";
import { type Calibration, tokensOf } from "../tokens/calibration.ts";
import { type Measure, type MeasuresByKind, sumOfKinds, UNRECORDED_PROMPT } from "../tokens/measure.ts";
import { replyError } from "../tokens/prediction.ts";
import { apportion, sum } from "./apportion.ts";
import { kindsOf } from "./tokens-by-kind.ts";

/** Something that a request holds: a message, or anything that a plan adds or shortens. */
export interface Piece {
  /** The same on every call that holds it. */
  key: string;
  measures: MeasuresByKind;
  /** For a reply, what the provider counted when it was written. */
  outputTokens?: number;
}

export interface SizedPiece<P extends Piece = Piece> {
  piece: P;
  byKind: TokensByKind;
}

/** What earlier calls showed of a piece. Under another model's tokenizer, that is only a guide. */
export interface EarlierSizes {
  byKey: ReadonlyMap<string, SizedPiece>;
  sameModel: boolean;
}

/** One kind of content within one piece. `give` is its share of whatever the estimates miss by. */
interface Cell {
  estimate: number;
  give: number;
}

/** A counted reply is nearly exact, and a prompt that was never recorded is whatever the rest leaves. */
const GIVE = { counted: 0.05, estimated: 1, unrecorded: 1e6 };

/** Tokens by which a provider's framing may differ from its estimate, however short the text. */
const FRAMING_SLACK = 60;

/** Sizes for `pieces` that add up to `available`, or their estimates where that figure cannot be about them alone. */
export function sizePieces<P extends Piece>(
  pieces: readonly P[],
  available: { tokens: number; thinkingMayHaveExpired: boolean },
  calibration: Calibration,
  earlier?: EarlierSizes,
): SizedPiece<P>[] {
  const cells: Cell[] = [];
  for (const piece of pieces) cells.push(...cellsOf(piece, calibration, earlier));
  return sized(pieces, fit(cells, available.tokens, available.thinkingMayHaveExpired ? 0.2 : 0.6));
}

/** Deals out `sizes`, one for each kind of each piece. */
function sized<P extends Piece>(pieces: readonly P[], sizes: readonly number[]): SizedPiece<P>[] {
  let next = 0;
  return pieces.map((piece) => {
    const byKind: TokensByKind = {};
    for (const kind of kindsOf(piece.measures)) byKind[kind] = sizes[next++] ?? 0;
    return { piece, byKind };
  });
}

function cellsOf(piece: Piece, calibration: Calibration, earlier: EarlierSizes | undefined): Cell[] {
  const before = earlier?.byKey.get(piece.key);
  const kinds = kindsOf(piece.measures);
  const estimates = estimatesOf(piece, calibration);
  return kinds.map((kind, index) => {
    const measure = piece.measures[kind];
    const known = isSame(measure, before?.piece.measures[kind]) ? before?.byKind[kind] : undefined;
    if (known !== undefined) return { estimate: known, give: earlier?.sameModel ? 0 : known };
    const estimate = estimates[index] ?? 0;
    if (measure === UNRECORDED_PROMPT) return { estimate, give: (estimate + 1) * GIVE.unrecorded };
    const counted = piece.outputTokens && kind !== "thinking";
    return { estimate, give: estimate * (counted ? GIVE.counted : GIVE.estimated) };
  });
}

function estimatesOf({ measures, outputTokens }: Piece, calibration: Calibration): number[] {
  const estimates = Object.values(measures).map((measure) => tokensOf(measure, calibration));
  if (!outputTokens) return estimates;
  const error = Math.round(replyError(calibration, { reply: sumOfKinds(measures), outputTokens }));
  const thinking = kindsOf(measures).indexOf("thinking");
  if (thinking >= 0) return estimates.with(thinking, Math.max(0, (estimates[thinking] ?? 0) + error));
  return apportion(Math.max(0, sum(estimates) + error), estimates);
}

function isSame(a: Measure | undefined, b: Measure | undefined): boolean {
  return a === b || (a?.every((value, index) => value === b?.[index]) ?? false);
}

/** Moves the cells that can give so that all add up to `total`, unless that would shrink or stretch them too far. */
function fit(cells: readonly Cell[], total: number, mostShrinkage: number): number[] {
  const estimates = cells.map(({ estimate }) => estimate);
  const give = sum(cells.map((cell) => cell.give));
  const loose = sum(cells.map((cell) => (cell.give > 0 ? cell.estimate : 0)));
  const error = total - sum(estimates);
  const holdsUnrecorded = cells.some((cell) => cell.give > cell.estimate * GIVE.estimated);
  const plausible =
    holdsUnrecorded || (error >= -loose * mostShrinkage - FRAMING_SLACK && error <= loose + FRAMING_SLACK);
  if (give === 0 || loose + error < 0 || !plausible) return estimates;
  const shares = cells.map((cell) => (cell.give > 0 ? Math.max(0, cell.estimate + (error * cell.give) / give) : 0));
  const fitted = apportion(loose + error, sum(shares) > 0 ? shares : cells.map((cell) => cell.give));
  return cells.map((cell, index) => (cell.give > 0 ? (fitted[index] ?? 0) : cell.estimate));
}

/** The size of a piece that no reported call held. */
export function estimatePiece<P extends Piece>(piece: P, calibration: Calibration): SizedPiece<P> {
  return sized([piece], estimatesOf(piece, calibration))[0] ?? { piece, byKind: {} };
}
