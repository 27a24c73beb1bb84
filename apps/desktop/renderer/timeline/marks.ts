import type { CallMark, CallPoint } from "@plimsoll/inspector/api/session-views";

interface MarkStyle {
  singular: string;
  plural: string;
  /** Changes to the context go above the plot, and trouble below it. */
  lane: "above" | "below";
  /** The name of a theme colour. */
  color: string;
  /** A filled SVG path within 5 pixels of the origin, drawn on the canvas and in the legend. */
  path: string;
}

export const MARKS: Record<CallMark, MarkStyle> = {
  compaction: {
    singular: "compaction",
    plural: "compactions",
    lane: "above",
    color: "--kind-summary",
    path: "M0-5 5 0 0 5-5 0Z",
  },
  fold: {
    singular: "fold",
    plural: "folds",
    lane: "above",
    color: "--kind-workingSet",
    path: "M-4.5-3.5 0-.5 4.5-3.5V1L0 4-4.5 1Z",
  },
  switch: {
    singular: "model switch",
    plural: "model switches",
    lane: "above",
    color: "--text-muted",
    path: "M-4.5-3.2H1V-5.3L5-2.5 1 .3V-1.8H-4.5ZM4.5 3.2H-1V5.3L-5 2.5-1-.3V1.8H4.5Z",
  },
  error: {
    singular: "failed call",
    plural: "failed calls",
    lane: "below",
    color: "--danger",
    path: "M-2.6-3.8 0-1.2 2.6-3.8 3.8-2.6 1.2 0 3.8 2.6 2.6 3.8 0 1.2-2.6 3.8-3.8 2.6-1.2 0-3.8-2.6Z",
  },
  cacheMiss: {
    singular: "cache miss",
    plural: "cache misses",
    lane: "below",
    color: "--cache-miss",
    path: "M0-4 4.5 4H-4.5Z",
  },
};

export const MARK_NAMES = Object.keys(MARKS) as CallMark[];

/** The index of the nearest marked call in a direction, going round at the ends. */
export function nextMarked(calls: readonly CallPoint[], from: number, direction: 1 | -1, mark?: CallMark): number {
  for (let step = 1; step < calls.length; step++) {
    const index = (from + direction * step + calls.length) % calls.length;
    if (calls[index]?.marks.some((found) => !mark || found === mark)) return index;
  }
  return from;
}
