import type { TokensByKind } from "../history/content-kind.ts";
import type { Calibration } from "../tokens/calibration.ts";
import { UNRECORDED_PROMPT } from "../tokens/measure.ts";
import { apportion, sum } from "./apportion.ts";
import { type Piece, type SizedPiece, sizePieces } from "./piece.ts";
import { addInto, kindsOf, totalOf } from "./tokens-by-kind.ts";

export interface CallToAttribute<P extends Piece> {
  model: string;
  /** The prompt's size, in whole tokens. */
  tokens: number;
  /** False if `tokens` is an estimate. Sizes are then provisional, and the next reported call settles them. */
  reported: boolean;
  /** All that the request holds or, if it `extendsPrevious`, what it adds. */
  pieces: readonly P[];
  extendsPrevious: boolean;
}

/** A request as a list from its end, so that a call shares all but its additions with the one before it. */
interface Link<P extends Piece> extends SizedPiece<P> {
  previous: Link<P> | undefined;
}

/** Tokens that the provider stopped counting, taken from the pieces that were held when it did. */
interface Shortfall<P extends Piece> {
  byKind: TokensByKind;
  upTo: Link<P> | undefined;
}

/** How one call's prompt divides among its pieces. */
export interface Attribution<P extends Piece = Piece> {
  model: string;
  tokens: number;
  /** Adds up to `tokens`. */
  byKind: TokensByKind;
  /** Tokens that no piece accounts for. `byKind` counts them as `other`. */
  unexplained: number;
  end: Link<P> | undefined;
  /** The sum of the links, before any shortfall. */
  linked: TokensByKind;
  shortfall: Shortfall<P> | undefined;
  /** Whether the prompt is one that was not recorded, and so may change unseen. */
  promptUnrecorded: boolean;
  /** For a call with no reported size: the last one that had one, and whether this request extends that one. */
  provisional: { after: Attribution<P> | undefined; extendsIt: boolean } | undefined;
}

/**
 * Attributes a call, given the one before it on its branch. The growth between the two is the size of what was added,
 * so a piece is sized once. The work is in proportion to `call.pieces`.
 */
export function attribute<P extends Piece>(
  previous: Attribution<P> | undefined,
  call: CallToAttribute<P>,
  calibration: Calibration,
): Attribution<P> {
  const billed = previous?.provisional ? previous.provisional.after : previous;
  const extendsPrevious = call.extendsPrevious && previous?.model === call.model;
  const extendsBilled = extendsPrevious && (previous?.provisional?.extendsIt ?? true);
  const provisional = call.reported ? undefined : { after: billed, extendsIt: extendsBilled };
  const base = extendsPrevious && !call.reported ? previous : extendsBilled ? billed : undefined;
  const carried = call.extendsPrevious ? linksOf(previous?.end, base?.end).map(({ piece }) => piece) : [];
  const earlier =
    billed && !base
      ? {
          byKey: new Map(piecesOf(billed).map((sized) => [sized.piece.key, sized])),
          sameModel: billed.model === call.model,
        }
      : undefined;
  const pieces = carried.concat(call.pieces);
  const available = {
    tokens: call.tokens - (base?.tokens ?? 0),
    thinkingMayHaveExpired: Boolean(base?.byKind.thinking) && pieces.some(({ measures }) => measures.user),
  };

  let end = base?.end;
  const linked = { ...base?.linked };
  for (const { piece, byKind } of sizePieces(pieces, available, calibration, earlier)) {
    end = { piece, byKind, previous: end };
    addInto(linked, byKind);
  }

  const excess = totalOf(linked) - call.tokens;
  const promptUnrecorded =
    base?.promptUnrecorded ?? pieces.some(({ measures }) => measures.system === UNRECORDED_PROMPT);
  let shortfall = excess > 0 ? base?.shortfall : undefined;
  if (excess > 0 && excess !== totalOf(shortfall?.byKind ?? {})) {
    shortfall = { byKind: shortfallOf(excess, linked, promptUnrecorded), upTo: end };
  }
  const unexplained = Math.max(0, -excess);
  const byKind = excess === 0 ? linked : addInto({ ...linked }, shortfall?.byKind ?? {}, -1);
  if (unexplained > 0) addInto(byKind, { other: unexplained });
  return {
    model: call.model,
    tokens: call.tokens,
    byKind,
    unexplained,
    end,
    linked,
    shortfall,
    promptUnrecorded,
    provisional,
  };
}

/** The call's pieces in request order. With `unexplained`, they add up to its tokens. */
export function piecesOf<P extends Piece>({ end, shortfall }: Attribution<P>): SizedPiece<P>[] {
  const links = linksOf(end, undefined);
  if (!shortfall?.upTo) return links;
  const count = links.indexOf(shortfall.upTo) + 1;
  const reduced = links.slice(0, count).map(({ piece, byKind }) => ({ piece, byKind: { ...byKind } }));
  for (const kind of kindsOf(shortfall.byKind)) {
    const holders = reduced.filter(({ byKind }) => byKind[kind]);
    const sizes = holders.map(({ byKind }) => byKind[kind] ?? 0);
    const left = apportion(sum(sizes) - (shortfall.byKind[kind] ?? 0), sizes);
    for (const [index, { byKind }] of holders.entries()) byKind[kind] = left[index] ?? 0;
  }
  return reduced.concat(links.slice(count));
}

/** The links after `stop`, up to `end`, in request order. */
function linksOf<P extends Piece>(end: Link<P> | undefined, stop: Link<P> | undefined): Link<P>[] {
  const links: Link<P>[] = [];
  for (let link = end; link && link !== stop; link = link.previous) links.push(link);
  return links.reverse();
}

/**
 * Thinking goes first, since providers drop it without saying. An unrecorded prompt takes the rest, if that leaves
 * half of it. Otherwise the rest is taken evenly.
 */
function shortfallOf(tokens: number, linked: TokensByKind, promptUnrecorded: boolean): TokensByKind {
  const byKind: TokensByKind = linked.thinking ? { thinking: Math.min(tokens, linked.thinking) } : {};
  const rest = tokens - totalOf(byKind);
  if (promptUnrecorded && rest <= (linked.system ?? 0) / 2) return { ...byKind, system: rest };
  const kinds = kindsOf(linked).filter((kind) => kind !== "thinking");
  const sizes = kinds.map((kind) => linked[kind] ?? 0);
  const left = apportion(sum(sizes) - rest, sizes);
  for (const [index, kind] of kinds.entries()) byKind[kind] = (sizes[index] ?? 0) - (left[index] ?? 0);
  return byKind;
}
