import type { ContentKind } from "@plimsoll/core/history/content-kind";
import type { ContextItem } from "@plimsoll/inspector/api/session-views";
import type { ReactNode } from "react";
import { Badge } from "../components/badge.tsx";
import { Swatch } from "../components/swatch.tsx";
import { formatCount } from "../format/numbers.ts";
import { KIND_LABELS, kindColor } from "../theme/kinds.ts";
import { tokensOf } from "./item-listing.ts";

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

/** The inside of an `.item-line`. Most items are simply kept, so only the others spell out their status. */
export function ItemLine({ item, kind, isNew = false }: ItemLineProps): ReactNode {
  return (
    <>
      <Swatch color={kindColor(kind ?? item.kind)} />
      <span className="visually-hidden">{KIND_LABELS[kind ?? item.kind]}:</span>
      <span className="truncate item-label" title={`${item.label}\n${STATUS_LABELS[item.status]}: ${item.reason}`}>
        {item.label}
      </span>
      {item.status !== "kept" && <span className="truncate item-reason">{item.reason}</span>}
      {item.status === "shortened" && <Badge tone="warning">{STATUS_LABELS.shortened}</Badge>}
      {isNew && <Badge tone="accent">New</Badge>}
      <span className="number">{formatCount(tokensOf(item, kind))}</span>
    </>
  );
}
