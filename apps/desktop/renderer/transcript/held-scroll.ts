import type { Virtualizer } from "@tanstack/react-virtual";
import { useCallback, useEffect, useLayoutEffect, useRef } from "react";

/** `offset` is a place within the row that must be in view. */
export type Hold = { index: number; offset?: number } | "end";

const END_SLACK = 24;

/**
 * Rows change height as their bodies arrive, so one jump would miss. The returned function holds a place in view
 * until the user takes over. A reader who is at the end stays there as the session grows.
 */
export function useHeldScroll(virtualizer: Virtualizer<HTMLDivElement, Element>): (hold: Hold) => void {
  const held = useRef<Hold | null>(null);
  const atEnd = useRef(false);

  const align = useCallback(() => {
    const { current: hold } = held;
    const scroller = virtualizer.scrollElement;
    if (!hold || !scroller) return;
    if (hold === "end") {
      virtualizer.scrollToOffset(virtualizer.getTotalSize());
      return;
    }
    const { index, offset = 0 } = hold;
    const [top = 0] = virtualizer.getOffsetForIndex(index, "start") ?? [];
    virtualizer.scrollToOffset(offset > scroller.clientHeight * 0.7 ? top + offset - scroller.clientHeight / 3 : top);
  }, [virtualizer]);

  const { count } = virtualizer.options;
  const lastCount = useRef(count);
  const size = virtualizer.getTotalSize();
  useLayoutEffect(() => {
    if (count > lastCount.current && atEnd.current && !held.current) held.current = "end";
    lastCount.current = count;
    if (size > 0) align();
  }, [count, size, align]);

  useEffect(() => {
    const scroller = virtualizer.scrollElement;
    if (!scroller) return;
    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    const noteEnd = (): void => {
      atEnd.current = virtualizer.isAtEnd(END_SLACK);
    };
    const release = (): void => {
      held.current = null;
      virtualizer.cancelScroll();
      noteEnd();
    };
    for (const type of ["wheel", "pointerdown", "keydown"]) scroller.addEventListener(type, release, options);
    scroller.addEventListener("scroll", noteEnd, options);
    return () => listening.abort();
  }, [virtualizer]);

  return useCallback(
    (hold) => {
      held.current = hold;
      align();
    },
    [align],
  );
}
