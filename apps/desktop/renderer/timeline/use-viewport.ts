import { useMemo, useState } from "react";
import { reveal, spanOf, type Viewport, wholeBranch } from "./viewport.ts";

export type MoveViewport = (change: (view: Viewport) => Viewport) => void;

/** The visible stretch. It follows the chosen call and, unless zoomed in, grows with a live session. */
export function useViewport(count: number, chosen: number): [Viewport, MoveViewport] {
  const whole = useMemo(() => wholeBranch(count), [count]);
  const [zoomed, setZoomed] = useState<Viewport | null>(null);
  const [followed, setFollowed] = useState(chosen);
  if (followed !== chosen) {
    setFollowed(chosen);
    if (zoomed) setZoomed(reveal(zoomed, chosen, count));
  }
  const current = (view: Viewport | null): Viewport => (view && view.start < count - 1 ? view : whole);
  const move: MoveViewport = (change) =>
    setZoomed((last) => {
      const next = change(current(last));
      return spanOf(next) < count ? next : null;
    });
  return [current(zoomed), move];
}
