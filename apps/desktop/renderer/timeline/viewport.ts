/** The stretch of a branch that is on screen. Call `i` of the branch, counted from 0, spans `[i, i + 1)`. */
export interface Viewport {
  start: number;
  end: number;
}

export const FEWEST_CALLS = 12;

export function wholeBranch(count: number): Viewport {
  return { start: 0, end: count };
}

export function spanOf({ start, end }: Viewport): number {
  return end - start;
}

function placed(start: number, span: number, count: number): Viewport {
  const from = Math.max(0, Math.min(start, count - span));
  return { start: from, end: from + span };
}

/** Magnifies by `factor`, and keeps the position `anchor` where it is on screen. */
export function zoom(view: Viewport, factor: number, anchor: number, count: number): Viewport {
  const span = Math.min(count, Math.max(FEWEST_CALLS, spanOf(view) / factor));
  return placed(anchor - ((anchor - view.start) / spanOf(view)) * span, span, count);
}

export function pan(view: Viewport, calls: number, count: number): Viewport {
  return placed(view.start + calls, spanOf(view), count);
}

/** Pans as little as it takes to show the whole of a call. */
export function reveal(view: Viewport, index: number, count: number): Viewport {
  if (index < view.start) return pan(view, index - view.start, count);
  if (index + 1 > view.end) return pan(view, index + 1 - view.end, count);
  return view;
}
