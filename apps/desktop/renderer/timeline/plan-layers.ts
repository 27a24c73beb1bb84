/** What the timeline adds for planned calls: the budget's limits, and a replay's other curves. */

import type { ReplayedPoint } from "@plimsoll/inspector/api/replay-views";
import { isReplayed } from "../replay/replayed-point.ts";
import { LIMITS } from "../theme/limits.ts";
import { spansOf, xOf, yOf } from "./geometry.ts";
import type { Layer } from "./layers.ts";

export const CURVES = [
  { field: "recordedTokens", label: "Recorded", color: "--text", dash: [] },
  { field: "stockTokens", label: "Pi alone, simulated", color: "--text-faint", dash: [2, 2] },
] satisfies { field: keyof ReplayedPoint; label: string; color: string; dash: number[] }[];

/** The limits may be a pixel apart, so they are named in the Context tab and not here. */
export const budgetLines: Layer = (pen, { plot, calls }, color) => {
  pen.globalAlpha = 0.7;
  for (const limit of LIMITS) {
    pen.fillStyle = color(limit.color);
    for (const { from, to, tokens } of spansOf(calls, (call) => call.plan?.[limit.name])) {
      const [left, right] = [Math.max(plot.left, xOf(plot, from)), Math.min(plot.right, xOf(plot, to))];
      if (right > left && tokens <= plot.ceiling) pen.fillRect(left, Math.round(yOf(plot, tokens)), right - left, 1);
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
