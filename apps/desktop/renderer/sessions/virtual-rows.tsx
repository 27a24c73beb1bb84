import "./virtual-rows.css";
import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { ListRow } from "./session-list.ts";

interface VirtualRowsProps {
  label: string;
  rows: readonly ListRow[];
  rowHeight: number;
  /** A row to bring into view. */
  revealKey?: string | null;
  /** Only the current row's controls are tab stops. The arrow keys focus a row's first control. */
  children(row: ListRow, tabIndex: 0 | -1): ReactNode;
}

/** Projects and their sessions, of which only those in view are drawn. */
export function VirtualRows({ label, rows, rowHeight, revealKey, children }: VirtualRowsProps): ReactNode {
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
    rangeExtractor: useCallback((range: Range) => rangeWith(range, current), [current]),
  });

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
                style={{ top: start, height: rowHeight }}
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

/** The rows in view and one more, so that the focused row survives being scrolled away from. */
export function rangeWith(range: Range, kept: number): number[] {
  const indexes = defaultRangeExtractor(range);
  return indexes.includes(kept) || kept >= range.count ? indexes : [...indexes, kept].sort((a, b) => a - b);
}

/** Where a key leads in a list; null for a key that does not move. */
export function indexAfterKey(key: string, index: number, count: number, page: number): number | null {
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
