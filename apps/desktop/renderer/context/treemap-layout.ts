import type { ContentKind } from "@plimsoll/core/history/content-kind";
import type { ContextItem } from "@plimsoll/inspector/api/session-views";
import { hierarchy, treemap, treemapSquarify } from "d3-hierarchy";
import type { Size } from "../components/use-size.ts";
import { tokensOf } from "./item-listing.ts";

/** In square pixels. Smaller cells could not be seen or clicked, so each kind's are merged into one. */
const SMALLEST_CELL = 220;

interface Share {
  kind: ContentKind;
  tokens: number;
  /** One item, or all those of its kind that are too small to show. */
  items: ContextItem[];
}

export interface Cell extends Share, Size {
  left: number;
  top: number;
}

interface Branch {
  share?: Share;
  children?: Branch[];
}

/** Groups by kind. A message of several kinds has a cell in each, so areas agree with the budget bar. */
export function layOutTreemap(items: readonly ContextItem[], kinds: readonly ContentKind[], size: Size): Cell[] {
  const total = kinds.reduce((sum, kind) => sum + totalOf(items, kind), 0);
  const fewestTokens = (total * SMALLEST_CELL) / (size.width * size.height);
  const groups = kinds
    .map((kind) => ({ kind, tokens: totalOf(items, kind) }))
    .sort((a, b) => b.tokens - a.tokens)
    .map(({ kind }) => ({ children: sharesOf(items, kind, fewestTokens).map((share) => ({ share })) }));
  const root = hierarchy<Branch>({ children: groups }).sum(({ share }) => share?.tokens ?? 0);
  const layout = treemap<Branch>().tile(treemapSquarify.ratio(1)).size([size.width, size.height]).round(true);
  return layout(root)
    .leaves()
    .flatMap(({ data: { share }, x0, x1, y0, y1 }) =>
      share ? { ...share, left: x0, top: y0, width: x1 - x0, height: y1 - y0 } : [],
    );
}

function totalOf(items: readonly ContextItem[], kind: ContentKind): number {
  return items.reduce((sum, item) => sum + tokensOf(item, kind), 0);
}

function sharesOf(items: readonly ContextItem[], kind: ContentKind, fewestTokens: number): Share[] {
  const present = items.filter((item) => tokensOf(item, kind) > 0);
  const small = present.filter((item) => tokensOf(item, kind) < fewestTokens);
  const shares = present
    .filter((item) => tokensOf(item, kind) >= fewestTokens)
    .map((item) => ({ kind, tokens: tokensOf(item, kind), items: [item] }))
    .sort((a, b) => b.tokens - a.tokens);
  return small.length > 0 ? [...shares, { kind, tokens: totalOf(small, kind), items: small }] : shares;
}
