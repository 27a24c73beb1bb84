/** The HTML report's charts, as inline SVG. Colours come from the page's style sheet. */

import { rateText } from "@plimsoll/core/quality/metrics";
import { scaleLinear } from "d3-scale";
import { html } from "hono/html";
import type { ReportGroup } from "./report.ts";

export type Markup = ReturnType<typeof html>;

const WIDTH = 880;
const HEIGHT = 200;
const MOST_WEEK_LABELS = 11;

/** `share` is of the track's length. It is drawn beside its figure, and so is hidden from screen readers. */
export function bar(share: number, side: number | undefined): Markup {
  const width = `${(100 * Math.min(share, 1)).toFixed(1)}%`;
  return html`<svg class="bar side-${side ?? "none"}" aria-hidden="true"><rect class="track" width="100%" height="100%" rx="3"/><rect width="${width}" height="100%" rx="3"/></svg>`;
}

/** Evidence recall by week, a line for each side. It takes two measured weeks to show a trend. */
export function weekChart(weeks: readonly ReportGroup[]): Markup | undefined {
  const measured = weeks.filter(({ figures }) => figures.some(({ rates }) => rates.evidence.value !== null));
  const [first, second] = measured;
  if (!first || !second) return undefined;
  const lowest = Math.min(
    0.95,
    ...measured.flatMap(({ figures }) => figures.flatMap(({ rates }) => rates.evidence.value ?? [])),
  );
  // Evenly spaced, so that one stray date cannot crush the rest.
  const x = scaleLinear([0, measured.length - 1], []).rangeRound([90, WIDTH - 40]);
  const y = scaleLinear([lowest, 1], [])
    .rangeRound([HEIGHT - 30, 12])
    .nice(4);
  const grid = y
    .ticks(4)
    .map(
      (tick) =>
        html`<path class="rule" d="M48 ${y(tick)}H${WIDTH}"/><text x="40" y="${y(tick) + 4}" text-anchor="end">${Math.round(tick * 100)}%</text>`,
    );
  let free = 0;
  const labels = measured.map(({ name }, week) => {
    if (x(week) < free) return undefined;
    free = x(week) + WIDTH / MOST_WEEK_LABELS;
    return html`<text x="${x(week)}" y="${HEIGHT - 8}" text-anchor="middle">${name}</text>`;
  });
  const lines = first.figures.map((_, side) => {
    const points = measured.flatMap(({ name, figures }, week) => {
      const rate = figures[side]?.rates.evidence;
      return rate && rate.value !== null ? { x: x(week), y: y(rate.value), text: `${name}: ${rateText(rate)}` } : [];
    });
    const dots = points.map(
      (point) => html`<circle cx="${point.x}" cy="${point.y}" r="3.5"><title>${point.text}</title></circle>`,
    );
    return html`<g class="side-${side}"><polyline points="${points.map((point) => `${point.x},${point.y}`).join(" ")}"/>${dots}</g>`;
  });
  return html`<svg class="weeks" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Evidence recall by week">${grid}${labels}${lines}</svg>`;
}
