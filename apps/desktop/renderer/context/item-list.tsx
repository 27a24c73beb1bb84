import type { ContentKind } from "@plimsoll/core/history/content-kind";
import type { ContextItem } from "@plimsoll/inspector/api/session-views";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, memo, type ReactNode, useCallback, useEffect, useEffectEvent, useId, useRef } from "react";
import { choose } from "../routing/router.ts";
import { ItemLine, showsReason } from "./item-line.tsx";

const ROW_HEIGHT = { plain: 28, withReason: 42 };
const PAGE = 10;

interface ItemListProps {
  items: ContextItem[];
  kind: ContentKind | undefined;
  chosenKey: string | undefined;
  addedKeys: ReadonlySet<string>;
}

export const ItemList = memo(function ItemList({ items, kind, chosenKey, addedKeys }: ItemListProps): ReactNode {
  const id = useId();
  const ref = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => ref.current,
    estimateSize: (index) => (showsReason(items[index]) ? ROW_HEIGHT.withReason : ROW_HEIGHT.plain),
    // A new function is what makes it work out the heights again.
    getItemKey: useCallback((index: number) => items[index]?.key ?? index, [items]),
    overscan: 6,
  });
  const chosen = items.findIndex(({ key }) => key === chosenKey);

  // Only a new choice scrolls. Following the item as a scrub reorders the list would make it jump.
  const scrollTo = useEffectEvent((key: string | undefined): void => {
    if (key && chosen >= 0) list.scrollToIndex(chosen);
  });
  useEffect(() => scrollTo(chosenKey), [chosenKey]);

  function onKeyDown(event: KeyboardEvent): void {
    const last = items.length - 1;
    const targets: Record<string, number> = {
      ArrowDown: chosen + 1,
      ArrowUp: chosen - 1,
      PageDown: chosen + PAGE,
      PageUp: chosen - PAGE,
      Home: 0,
      End: last,
    };
    const target = targets[event.key];
    if (event.key === "Escape") choose({ item: undefined });
    if (target === undefined) return;
    event.preventDefault();
    choose({ item: items[Math.max(0, Math.min(target, last))]?.key });
  }

  const rows = list.getVirtualItems();
  return (
    <div
      ref={ref}
      className="item-list"
      role="listbox"
      tabIndex={0}
      aria-label="Items"
      aria-activedescendant={rows.some(({ index }) => index === chosen) ? `${id}-${chosen}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: list.getTotalSize() }}>
        {rows.map(({ index, start, size }) => {
          const item = items[index];
          if (!item) return null;
          return (
            <button
              key={index}
              id={`${id}-${index}`}
              type="button"
              role="option"
              tabIndex={-1}
              className="choice item-line"
              aria-selected={index === chosen}
              aria-posinset={index + 1}
              aria-setsize={items.length}
              style={{ top: start, height: size }}
              onFocus={() => ref.current?.focus()}
              onClick={() => choose({ item: item.key })}
            >
              <ItemLine item={item} kind={kind} isNew={addedKeys.has(item.key)} />
            </button>
          );
        })}
      </div>
    </div>
  );
});
