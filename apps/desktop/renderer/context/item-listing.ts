import type { ContentKind } from "@plimsoll/core/history/content-kind";
import type { ContextItem, ContextView } from "@plimsoll/inspector/api/session-views";
import type { SessionRoute } from "../routing/route.ts";
import { KINDS } from "../theme/kinds.ts";

/** Which of a call's items are listed, and in what order. */
export interface Listing {
  show: "sent" | "leftOut";
  sort: "size" | "order";
  kind: ContentKind | undefined;
  /** Entry ids, joined by commas. These are listed whether they were sent or left out. */
  only: string | undefined;
}

export function listingOf({ show, sort, kind, only }: SessionRoute): Listing {
  return {
    show: show === "leftOut" ? show : "sent",
    sort: sort === "order" ? sort : "size",
    kind: KINDS.find((known) => known === kind),
    only,
  };
}

/** Under a filter, only that kind's part of an item counts, so the list adds up to the figure that was clicked. */
export function tokensOf(item: ContextItem, kind: ContentKind | undefined): number {
  return kind ? (item.byKind[kind] ?? 0) : item.tokens;
}

export function listItems(context: ContextView, { show, sort, kind, only }: Listing): ContextItem[] {
  const entryIds = new Set<string | null>(only?.split(","));
  const source = only
    ? [...context.leftOut, ...context.items].filter(({ entryId }) => entryIds.has(entryId))
    : { sent: context.items, leftOut: context.leftOut }[show];
  const items = source.filter((item) => !kind || tokensOf(item, kind) > 0);
  return sort === "size" ? items.sort((a, b) => tokensOf(b, kind) - tokensOf(a, kind)) : items;
}
