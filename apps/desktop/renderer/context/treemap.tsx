import type { ContentKind } from "@plimsoll/core/history/content-kind";
import type { ContextItem } from "@plimsoll/inspector/api/session-views";
import { memo, type ReactNode, useMemo, useRef } from "react";
import { useSize } from "../components/use-size.ts";
import { countOf, formatTokens } from "../format/numbers.ts";
import { choose } from "../routing/router.ts";
import { KIND_LABELS, KINDS, kindColor } from "../theme/kinds.ts";
import { shortestLabel } from "./short-label.ts";
import { type Cell, layOutTreemap } from "./treemap-layout.ts";

const LABELLED = { width: 52, height: 34 };

interface TreemapProps {
  items: ContextItem[];
  kind: ContentKind | undefined;
  chosenKey: string | undefined;
}

/** The listed items by area. The list beside it offers the same to the keyboard and to screen readers. */
export const Treemap = memo(function Treemap({ items, kind, chosenKey }: TreemapProps): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  const size = useSize(ref);
  const cells = useMemo(() => layOutTreemap(items, kind ? [kind] : KINDS, size), [items, kind, size]);
  return (
    <div ref={ref} className="treemap" aria-hidden="true">
      {cells.map((cell) => (
        <TreemapCell key={`${cell.kind} ${cell.items[0]?.key}`} cell={cell} chosenKey={chosenKey} />
      ))}
    </div>
  );
});

function TreemapCell({ cell, chosenKey }: { cell: Cell; chosenKey: string | undefined }): ReactNode {
  const { kind, tokens, items, left, top, width, height } = cell;
  const item = items.length === 1 ? items[0] : undefined;
  // The system prompt and the tools are one item, whose label would name neither cell.
  const isPreamble = item?.byKind.system !== undefined && item.byKind.toolDefinitions !== undefined;
  const label = isPreamble ? KIND_LABELS[kind] : (item?.label ?? countOf(items.length, "small item"));
  return (
    <button
      type="button"
      className="treemap-cell"
      tabIndex={-1}
      title={`${label}\n${KIND_LABELS[kind]}, ${countOf(tokens, "token")}`}
      data-chosen={item !== undefined && item.key === chosenKey}
      style={{ left, top, width, height, color: kindColor(kind) }}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => choose(item ? { item: item.key } : { kind })}
    >
      {width >= LABELLED.width && height >= LABELLED.height && (
        <>
          <span className="truncate">{shortestLabel(label)}</span>
          <span className="number truncate">
            {formatTokens(tokens)}
            {item && !isPreamble && kind !== item.kind && ` · ${KIND_LABELS[kind]}`}
          </span>
        </>
      )}
    </button>
  );
}
