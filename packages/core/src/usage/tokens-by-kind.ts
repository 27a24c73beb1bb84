import { CONTENT_KINDS, type ContentKind, type TokensByKind } from "../history/content-kind.ts";
import { sum } from "./apportion.ts";

export function kindsOf(byKind: Partial<Record<ContentKind, unknown>>): ContentKind[] {
  return Object.keys(byKind) as ContentKind[];
}

export function totalOf(byKind: TokensByKind): number {
  return sum(Object.values(byKind));
}

/** Adds `more` to `totals`, in place. With a `sign` of -1 it takes it away. */
export function addInto(totals: TokensByKind, more: TokensByKind, sign: 1 | -1 = 1): TokensByKind {
  for (const kind of kindsOf(more)) totals[kind] = (totals[kind] ?? 0) + sign * (more[kind] ?? 0);
  return totals;
}

/** Of equals, the first in stacking order. */
export function largestKind(byKind: TokensByKind): ContentKind {
  let largest: ContentKind | undefined;
  for (const kind of CONTENT_KINDS) {
    if ((byKind[kind] ?? -1) > (largest ? (byKind[largest] ?? 0) : -1)) largest = kind;
  }
  return largest ?? "other";
}
