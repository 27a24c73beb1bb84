import type { ContentKind } from "@plimsoll/core/history/content-kind";
import type { ContextItem } from "@plimsoll/inspector/api/session-views";
import type { ReactNode } from "react";
import { Badge } from "../components/badge.tsx";
import { KindIcon } from "../components/kind-icon.tsx";
import { formatCount } from "../format/numbers.ts";
import { KIND_LABELS } from "../theme/kinds.ts";
import { tokensOf } from "./item-listing.ts";
import { shortLabel } from "./short-label.ts";

export const STATUS_LABELS: Record<ContextItem["status"], string> = {
  kept: "Kept",
  shortened: "Shortened",
  leftOut: "Left out",
};

interface ItemLineProps {
  item: ContextItem;
  /** Counts only this kind's part of the item. */
  kind?: ContentKind;
  isNew?: boolean;
}

/** Most items are simply kept, so only the others spend a second line on their reason. */
export function showsReason(item: ContextItem | undefined): boolean {
  return item?.status !== "kept";
}

/** The inside of an `.item-line`. */
export function ItemLine({ item, kind, isNew = false }: ItemLineProps): ReactNode {
  return (
    <>
      <KindIcon kind={kind ?? item.kind} />
      <span
        className="truncate item-label"
        title={`${item.label}\n${KIND_LABELS[item.kind]}. ${STATUS_LABELS[item.status]}: ${item.reason}`}
      >
        {shortLabel(item.label)}
        {showsReason(item) && <span className="truncate item-reason">{item.reason}</span>}
      </span>
      {item.status === "shortened" && <Badge tone="warning">{STATUS_LABELS.shortened}</Badge>}
      {isNew && <Badge tone="accent">New</Badge>}
      <span className="number">{formatCount(tokensOf(item, kind))}</span>
    </>
  );
}
