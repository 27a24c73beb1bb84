/** What the timeline adds for planned calls: the budget's limits, and a replay's other curves. */

import type { ReplayedPoint } from "@plimsoll/inspector/api/replay-views";
import { formatTokens } from "../format/numbers.ts";
import { isReplayed } from "../replay/replayed-point.ts";
import { LIMITS } from "../theme/limits.ts";
import { spansOf, xOf, yOf } from "./geometry.ts";
import type { Layer } from "./layers.ts";

const LABEL_GAP = 12;

export const CURVES = [
  { field: "recordedTokens", label: "Recorded", color: "--text", dash: [] },
  { field: "stockTokens", label: "Pi alone, simulated", color: "--text-faint", dash: [2, 2] },
] satisfies { field: keyof ReplayedPoint; label: string; color: string; dash: number[] }[];

/** The limits may be a pixel apart, so their labels stand side by side. One above the chart is only named. */
export const budgetLines: Layer = (pen, { plot, calls }, color) => {
  const labelStarts = new Map<number, number>();
  for (const { name, label, color: colorName } of LIMITS.toReversed()) {
    pen.fillStyle = color(colorName);
    for (const { from, to, tokens } of spansOf(calls, (call) => call.plan?.[name])) {
      const [left, right] = [Math.max(plot.left, xOf(plot, from)), Math.min(plot.right, xOf(plot, to))];
      if (right <= left) continue;
      const onChart = tokens <= plot.ceiling;
      const y = Math.round(onChart ? yOf(plot, tokens) : plot.top);
      pen.globalAlpha = 0.5;
      if (onChart) pen.fillRect(left, y, right - left, 1);
      pen.globalAlpha = 1;
      const text = `${onChart ? "" : "↑ "}${formatTokens(tokens)} ${label}`;
      const { width } = pen.measureText(text);
      const x = labelStarts.get(from) ?? left + 2;
      labelStarts.set(from, x + width + LABEL_GAP);
      if (x + width > right) continue;
      pen.lineWidth = 3;
      pen.lineJoin = "round";
      pen.strokeStyle = color("--surface");
      pen.strokeText(text, x, y + 8);
      pen.fillText(text, x, y + 8);
    }
  }
};

export const otherCurves: Layer = (pen, { plot, calls }, color) => {
  const first = Math.floor(plot.view.start);
  const visible = calls.slice(first, Math.ceil(plot.view.end));
  const clamp = (x: number): number => Math.max(plot.left, Math.min(x, plot.right));
  for (const { field, color: name, dash } of CURVES.toReversed()) {
    pen.strokeStyle = color(name);
    pen.lineWidth = 1.25;
    pen.setLineDash(dash);
    pen.beginPath();
    for (const [offset, call] of visible.entries()) {
      // A call that was never billed has no size to show.
      if (!isReplayed(call) || call.stockTokens === 0) continue;
      const y = yOf(plot, call[field]);
      pen.lineTo(clamp(xOf(plot, first + offset)), y);
      pen.lineTo(clamp(xOf(plot, first + offset + 1)), y);
    }
    pen.stroke();
  }
};
