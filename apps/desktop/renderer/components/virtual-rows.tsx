import "./virtual-rows.css";
import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";

interface VirtualRowsProps<Row> {
  label: string;
  rows: readonly Row[];
  rowHeight: number;
  /** A row to bring into view. */
  revealKey?: string | null;
  /** Only the current row's controls are tab stops. The arrow keys focus a row's first control. */
  children(row: Row, tabIndex: 0 | -1): ReactNode;
}

/** Rows of one height, of which only those in view are drawn. A row of type `project` stays above those under it. */
export function VirtualRows<Row extends { key: string; type?: string }>(props: VirtualRowsProps<Row>): ReactNode {
  const { label, rows, rowHeight, revealKey, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const [currentKey, setCurrentKey] = useState<string>();
  const current = Math.max(
    0,
    rows.findIndex((row) => row.key === currentKey),
  );
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
    scrollPaddingStart: rowHeight,
    rangeExtractor: useCallback(
      (range: Range) => rangeWith(range, current, projectAbove(rows, range.startIndex)),
      [rows, current],
    ),
  });
  const top = virtualizer.range?.startIndex ?? 0;
  // It gives way to the next project's row, which it would otherwise cover.
  const stuck = rows[top + 1]?.type === "project" ? -1 : projectAbove(rows, top);

  const reveal = useRef<string | null>(null);
  useEffect(() => {
    if (!revealKey || reveal.current === revealKey) return;
    const index = rows.findIndex((row) => row.key === revealKey);
    if (index < 0) return;
    reveal.current = revealKey;
    setCurrentKey(revealKey);
    virtualizer.scrollToIndex(index);
  }, [revealKey, rows, virtualizer]);

  function move(event: KeyboardEvent): void {
    const page = Math.floor((scroller.current?.clientHeight ?? 0) / rowHeight);
    const index = indexAfterKey(event.key, current, rows.length, page);
    if (index === null) return;
    event.preventDefault();
    flushSync(() => setCurrentKey(rows[index]?.key));
    virtualizer.scrollToIndex(index);
    scroller.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus({ preventScroll: true });
  }

  return (
    <div className="virtual-rows" ref={scroller}>
      <ul className="plain-list" aria-label={label} style={{ height: virtualizer.getTotalSize() }} onKeyDown={move}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const row = rows[index];
          return (
            row && (
              <li
                key={row.key}
                aria-posinset={index + 1}
                aria-setsize={rows.length}
                data-stuck={index === stuck}
                style={{ top: index === stuck ? 0 : start, height: rowHeight }}
                onFocus={() => setCurrentKey(row.key)}
              >
                {children(row, index === current ? 0 : -1)}
              </li>
            )
          );
        })}
      </ul>
    </div>
  );
}

function projectAbove(rows: readonly { type?: string }[], index: number): number {
  return rows.findLastIndex((row, at) => at <= index && row.type === "project");
}

/** The rows in view and some more, such as the focused one, which must survive being scrolled away from. */
export function rangeWith(range: Range, ...kept: number[]): number[] {
  const present = kept.filter((index) => index >= 0 && index < range.count);
  return [...new Set([...defaultRangeExtractor(range), ...present])].sort((a, b) => a - b);
}

/** Where a key leads in a list; null for a key that does not move. */
function indexAfterKey(key: string, index: number, count: number, page: number): number | null {
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: page,
    PageUp: -page,
    End: count,
    Home: -count,
  };
  const step = steps[key];
  return step === undefined ? null : Math.min(count - 1, Math.max(0, index + step));
}
