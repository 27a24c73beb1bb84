/** Where things go on the timeline. An `index` is a call's place on its branch; `x` and `y` are CSS pixels. */

import type { CallMark, CallPoint, SessionView } from "@plimsoll/inspector/api/session-views";
import { scaleLinear } from "d3-scale";
import type { Size } from "../components/use-size.ts";
import { isReplayed } from "../replay/replayed-point.ts";
import { MARK_NAMES, MARKS } from "./marks.ts";
import { spanOf, type Viewport } from "./viewport.ts";

/** Room around the plot for the axes and the two lanes of marks. */
const MARGIN = { left: 40, right: 0, top: 18, bottom: 32 };
const LANE_OFFSET = 9;
const MARK_WIDTH = 11;
const WIDEST_BAR = 56;
/** A window this many times its calls' peak would flatten the curve, so it is left above the chart. */
const MOST_HEADROOM = 3;
const LOWEST_CEILING = 10;

export interface Plot {
  left: number;
  right: number;
  top: number;
  bottom: number;
  view: Viewport;
  /** The tokens at `top`. */
  ceiling: number;
}

export function plotOf({ width, height }: Size, view: Viewport, ceiling: number): Plot {
  const right = Math.max(MARGIN.left + 1, width - MARGIN.right);
  return { left: MARGIN.left, right, top: MARGIN.top, bottom: height - MARGIN.bottom, view, ceiling };
}

export function callWidth(plot: Plot): number {
  return (plot.right - plot.left) / spanOf(plot.view);
}

export function xOf(plot: Plot, position: number): number {
  return plot.left + (position - plot.view.start) * callWidth(plot);
}

export function positionAt(plot: Plot, x: number): number {
  return plot.view.start + (x - plot.left) / callWidth(plot);
}

export function yOf(plot: Plot, tokens: number): number {
  return plot.bottom - (tokens / plot.ceiling) * (plot.bottom - plot.top);
}

/** The same for the whole branch, so that heights stay comparable while panning. */
export function ceilingOf(calls: readonly CallPoint[], windows: readonly WindowSpan[]): number {
  const near = windows.filter(({ from, to, tokens }) => tokens <= peakOf(calls.slice(from, to)) * MOST_HEADROOM);
  const peak = peakOf(calls);
  return near.reduce((most, { tokens }) => Math.max(most, tokens), near.length > 0 ? peak : peak * 1.1);
}

function peakOf(calls: readonly CallPoint[]): number {
  return calls.reduce(
    (most, call) => Math.max(most, call.tokens, isReplayed(call) ? Math.max(call.recordedTokens, call.stockTokens) : 0),
    LOWEST_CEILING,
  );
}

/** A run of calls, `[from, to)`, under one size of window. */
export interface WindowSpan {
  from: number;
  to: number;
  tokens: number;
}

export function windowSpans(calls: readonly CallPoint[], models: SessionView["models"]): WindowSpan[] {
  return spansOf(calls, (call) => models[call.model]?.contextWindow);
}

/** The runs of calls over which a limit stays the same. */
export function spansOf(
  calls: readonly CallPoint[],
  limitOf: (call: CallPoint) => number | null | undefined,
): WindowSpan[] {
  const spans: WindowSpan[] = [];
  calls.forEach((call, index) => {
    const tokens = limitOf(call);
    if (!tokens) return;
    const last = spans.at(-1);
    if (last?.tokens === tokens && last.to === index) last.to++;
    else spans.push({ from: index, to: index + 1, tokens });
  });
  return spans;
}

export interface Column {
  x: number;
  width: number;
  call: CallPoint;
}

/** A bar for each visible call. Where several share a pixel, the largest stands for them, so no peak is lost. */
export function columnsOf(plot: Plot, calls: readonly CallPoint[]): Column[] {
  const slot = callWidth(plot);
  const inset = Math.max(0, Math.floor((slot - WIDEST_BAR) / 2));
  const gap = slot >= 6 ? 1 : 0;
  const columns: Column[] = [];
  for (let index = Math.floor(plot.view.start); index < plot.view.end; index++) {
    const call = calls[index];
    if (!call) break;
    const x = Math.floor(xOf(plot, index)) + inset;
    const width = Math.max(1, Math.floor(xOf(plot, index + 1)) - inset - gap - x);
    const last = columns.at(-1);
    if (last?.x !== x) columns.push({ x, width, call });
    else if (call.tokens > last.call.tokens) last.call = call;
  }
  return columns;
}

export interface PlacedMark {
  mark: CallMark;
  index: number;
  x: number;
  y: number;
}

/** The visible marks. One that would cover another of its sort is left out; one of another sort steps aside. */
export function placeMarks(plot: Plot, calls: readonly CallPoint[]): PlacedMark[] {
  const placed: PlacedMark[] = [];
  for (const mark of MARK_NAMES) {
    const y = MARKS[mark].lane === "above" ? plot.top - LANE_OFFSET : plot.bottom + LANE_OFFSET;
    const others = placed.filter((other) => other.y === y);
    let lastX = Number.NEGATIVE_INFINITY;
    for (let index = Math.ceil(plot.view.start - 0.5); index + 0.5 <= plot.view.end; index++) {
      if (!calls[index]?.marks.includes(mark)) continue;
      const x = Math.min(xOf(plot, index + 0.5), plot.right - MARK_WIDTH / 2);
      if (x - lastX < MARK_WIDTH * 0.75) continue;
      lastX = x;
      const covered = others.find((other) => Math.abs(other.x - x) < MARK_WIDTH);
      placed.push({ mark, index, x: covered ? beside(plot, covered.x, x) : x, y });
    }
  }
  return placed;
}

function beside(plot: Plot, taken: number, wanted: number): number {
  return wanted >= taken && taken + 1.5 * MARK_WIDTH <= plot.right ? taken + MARK_WIDTH : taken - MARK_WIDTH;
}

/** The first `x` from `left` on where a label covers no mark. */
export function clearOfMarks(marks: readonly PlacedMark[], left: number, y: number, width: number): number {
  return marks
    .filter((mark) => Math.abs(mark.y - y) < MARK_WIDTH)
    .sort((a, b) => a.x - b.x)
    .reduce((x, mark) => (mark.x + MARK_WIDTH > x && mark.x - MARK_WIDTH < x + width ? mark.x + MARK_WIDTH : x), left);
}

export function markAt(marks: readonly PlacedMark[], x: number, y: number): PlacedMark | undefined {
  return marks.find((mark) => Math.abs(mark.x - x) <= MARK_WIDTH / 2 && Math.abs(mark.y - y) <= LANE_OFFSET);
}

/** The visible call at a point. A mark wins, since its call may be far thinner than a pixel. */
export function indexAt(plot: Plot, marks: readonly PlacedMark[], x: number, y: number): number {
  const hit = markAt(marks, x, y);
  if (hit) return hit.index;
  const { start, end } = plot.view;
  return Math.max(Math.floor(start), Math.min(Math.floor(positionAt(plot, x)), Math.ceil(end) - 1));
}

export function tokenTicks(plot: Plot): number[] {
  return scaleLinear([0, plot.ceiling], [0, 1]).ticks((plot.bottom - plot.top) / 36);
}

/** Indexes of the calls to label, which on an unbranched session have round numbers. */
export function callTicks({ view, left, right }: Plot): number[] {
  return scaleLinear([view.start + 0.5, view.end + 0.5], [0, 1])
    .ticks((right - left) / 100)
    .filter(Number.isInteger)
    .map((number) => number - 1);
}
