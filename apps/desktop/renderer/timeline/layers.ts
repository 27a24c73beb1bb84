import type { CallPoint } from "@plimsoll/inspector/api/session-views";
import { formatCount, formatTokens } from "../format/numbers.ts";
import { KINDS } from "../theme/kinds.ts";
import {
  callTicks,
  clearOfMarks,
  columnsOf,
  type PlacedMark,
  type Plot,
  tokenTicks,
  type WindowSpan,
  xOf,
  yOf,
} from "./geometry.ts";
import { MARKS } from "./marks.ts";
import { budgetLines, otherCurves } from "./plan-layers.ts";

export interface Scene {
  plot: Plot;
  calls: readonly CallPoint[];
  windows: readonly WindowSpan[];
  marks: readonly PlacedMark[];
}

/** Paints one thing. `color` looks up a theme colour by name. */
export type Layer = (pen: CanvasRenderingContext2D, scene: Scene, color: (name: string) => string) => void;

const axes: Layer = (pen, { plot, calls }, color) => {
  pen.textAlign = "right";
  for (const tokens of tokenTicks(plot)) {
    const y = Math.round(yOf(plot, tokens));
    pen.fillStyle = color(tokens === 0 ? "--border-strong" : "--border");
    pen.fillRect(plot.left, y, plot.right - plot.left, 1);
    pen.fillStyle = color("--text-faint");
    pen.fillText(formatTokens(tokens), plot.left - 8, y + 1);
  }
  pen.textAlign = "center";
  for (const index of callTicks(plot)) {
    const call = calls[index];
    if (!call) continue;
    const label = formatCount(call.number);
    const x = Math.min(xOf(plot, index + 0.5), plot.right - pen.measureText(label).width / 2);
    pen.fillText(label, x, plot.bottom + 24);
  }
};

const stackedKinds: Layer = (pen, { plot, calls }, color) => {
  clipToPlot(pen, plot);
  const stacks = columnsOf(plot, calls).map((column) => ({ column, below: 0 }));
  const snap = (tokens: number): number => Math.round(yOf(plot, tokens) * devicePixelRatio) / devicePixelRatio;
  for (const kind of KINDS) {
    pen.fillStyle = color(`--kind-${kind}`);
    for (const stack of stacks) {
      const { x, width, call } = stack.column;
      const tokens = call.byKind[kind];
      if (!tokens) continue;
      const top = snap(stack.below + tokens);
      pen.fillRect(x, top, width, snap(stack.below) - top);
      stack.below += tokens;
    }
  }
};

const modelWindow: Layer = (pen, { plot, windows, marks }, color) => {
  clipToPlot(pen, plot);
  pen.strokeStyle = pen.fillStyle = color("--text-muted");
  pen.setLineDash([4, 3]);
  for (const { from, to, tokens } of windows) {
    const left = Math.max(plot.left, xOf(plot, from));
    const right = Math.min(plot.right, xOf(plot, to));
    if (right <= left) continue;
    const onChart = tokens <= plot.ceiling;
    const y = Math.round(onChart ? yOf(plot, tokens) : plot.top) + 0.5;
    if (onChart) strokeLine(pen, left, y, right, y);
    const label = `${onChart ? "" : "↑ "}${formatTokens(tokens)} window`;
    const width = pen.measureText(label).width;
    const x = clearOfMarks(marks, left, y - 8, width);
    if (x + width >= right) continue;
    // Bars that overflow the window pass behind its label.
    pen.fillStyle = color("--surface");
    pen.fillRect(x - 3, y - 16, width + 6, 14);
    pen.fillStyle = color("--text-muted");
    pen.fillText(label, x, y - 8);
  }
};

const callMarks: Layer = (pen, { plot, marks }, color) => {
  pen.lineJoin = "round";
  pen.lineWidth = 2;
  pen.strokeStyle = color("--surface");
  // In a crowd the rarer sorts, which are placed first, end up on top.
  for (const { mark, x, y, index } of marks.toReversed()) {
    const { lane, path, color: name } = MARKS[mark];
    const glyph = new Path2D(path);
    pen.save();
    pen.fillStyle = color(name);
    pen.translate(x, y);
    pen.stroke(glyph);
    pen.fill(glyph);
    if (lane === "above") {
      pen.globalAlpha = 0.3;
      pen.fillRect(Math.floor(xOf(plot, index + 0.5)) - x, plot.top - y, 1, plot.bottom - plot.top);
    }
    pen.restore();
  }
};

/** From back to front. */
export const LAYERS: Layer[] = [axes, stackedKinds, otherCurves, budgetLines, modelWindow, callMarks];

function clipToPlot(pen: CanvasRenderingContext2D, plot: Plot): void {
  pen.beginPath();
  pen.rect(plot.left, 0, plot.right - plot.left, plot.bottom);
  pen.clip();
}

function strokeLine(pen: CanvasRenderingContext2D, x1: number, y1: number, x2: number, y2: number): void {
  pen.beginPath();
  pen.moveTo(x1, y1);
  pen.lineTo(x2, y2);
  pen.stroke();
}
