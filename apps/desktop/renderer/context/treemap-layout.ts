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
  const present = kinds
    .map((kind) =>
      shareOf(
        kind,
        items.filter((item) => item.byKind[kind]),
      ),
    )
    .sort((a, b) => b.tokens - a.tokens);
  const total = present.reduce((sum, { tokens }) => sum + tokens, 0);
  const fewestTokens = (total * SMALLEST_CELL) / (size.width * size.height);
  const groups = present.map((whole) => ({ children: divide(whole, fewestTokens).map((share) => ({ share })) }));
  const root = hierarchy<Branch>({ children: groups }).sum(({ share }) => share?.tokens ?? 0);
  const layout = treemap<Branch>().tile(treemapSquarify.ratio(1)).size([size.width, size.height]).round(true);
  return layout(root)
    .leaves()
    .flatMap(({ data: { share }, x0, x1, y0, y1 }) =>
      share ? { ...share, left: x0, top: y0, width: x1 - x0, height: y1 - y0 } : [],
    );
}

function shareOf(kind: ContentKind, items: ContextItem[]): Share {
  return { kind, items, tokens: items.reduce((sum, item) => sum + tokensOf(item, kind), 0) };
}

function divide({ kind, items }: Share, fewestTokens: number): Share[] {
  const { large = [], small } = Object.groupBy(items, (item) =>
    tokensOf(item, kind) < fewestTokens ? "small" : "large",
  );
  const shares = large.map((item) => shareOf(kind, [item])).sort((a, b) => b.tokens - a.tokens);
  return small ? [...shares, shareOf(kind, small)] : shares;
}
