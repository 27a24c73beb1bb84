/** One file that needs nothing else. The `html` tag escapes every value that is put into it. */

import { type Figures, type Metric, type Rate, rateText } from "@plimsoll/core/quality/metrics";
import { counted, whole } from "@plimsoll/core/usage/figures";
import { html, raw } from "hono/html";
import { bar, type Markup, weekChart } from "./charts.ts";
import type { Report } from "./report.ts";
import { STYLE } from "./style.ts";
import {
  COST_NOTE,
  contentsNote,
  costLines,
  type GroupTable,
  groupTables,
  METRIC_GROUPS,
  sideName,
  TITLE,
} from "./tables.ts";

export function htmlReport(report: Report): string {
  const [caveat, ...assumptions] = report.assumptions;
  return String(html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="${report.format}">
<title>${TITLE} – Plimsoll</title>
<style>${raw(STYLE)}</style>
</head>
<body>
<main>
<p class="brand"><svg viewBox="0 0 24 24" aria-hidden="true"><circle cx="12" cy="12" r="7"/><path d="M1.5 12h21"/></svg>Plimsoll</p>
<h1>${TITLE}</h1>
<p class="answer">${report.headline}</p>
<p class="muted">${caveat}</p>
<div class="cards">${report.totals.map((figures, side) => card(report, figures, side))}</div>
${costSection(report)}
${METRIC_GROUPS.map(([group, title]) => metricSection(report, group, title))}
${weekSection(report)}
${groupTables(report).map((table) => groupSection(report, table))}
<section><h2>How to read this</h2><ul>${assumptions.map((line) => html`<li>${line}</li>`)}</ul></section>
<footer>${contentsNote(report)}</footer>
</main>
</body>
</html>
`);
}

function sideKey({ sides }: Report, index: number): Markup {
  return html`<span class="key side-${index}">${sides.map(sideName)[index]}</span>`;
}

function card(report: Report, { rates: { evidence } }: Figures, side: number): Markup {
  const detail = `${whole(evidence.part)} of ${counted(evidence.whole, "use")} of earlier text`;
  return html`<div class="card">${sideKey(report, side)}<strong>${rateText(evidence)}</strong><small>Evidence recall${evidence.value === null ? "" : `: ${detail}`}</small></div>`;
}

function costSection(report: Report): Markup {
  const lines = costLines(report);
  const most = Math.max(...lines.map(({ cost }) => cost)) || 1;
  const rows = lines.map(
    ({ name, side, cost, text }) =>
      html`<tr><th scope="row">${name}</th><td><div class="measure">${bar(cost / most, side)}${text}</div></td></tr>\n`,
  );
  return html`<section><h2>Input cost</h2><p class="muted">${COST_NOTE}</p><div class="wide"><table class="measures costs"><tbody>${rows}</tbody></table></div></section>`;
}

function rateCell(rate: Rate, side: number): Markup {
  if (rate.value === null) return html`<td class="muted">${rateText(rate)}</td>`;
  return html`<td><div class="measure">${bar(rate.value, side)}${rateText(rate)}<small>${whole(rate.part)} of ${whole(rate.whole)}</small></div></td>`;
}

function metricSection(report: Report, group: Metric["group"], title: string): Markup {
  const rows = report.metrics
    .filter((metric) => metric.group === group)
    .map(
      ({ name, label, meaning }) =>
        html`<tr><th scope="row">${label}<small>${meaning}</small></th>${report.totals.map(({ rates }, side) => rateCell(rates[name], side))}</tr>\n`,
    );
  const sides = report.sides.map((_, side) => html`<th>${sideKey(report, side)}</th>`);
  return html`<section><h2>${title}</h2><div class="wide"><table class="measures"><thead><tr><th>Measure</th>${sides}</tr></thead><tbody>${rows}</tbody></table></div></section>\n`;
}

function weekSection(report: Report): Markup | undefined {
  const chart = weekChart(report.byWeek);
  const keys = report.sides.map((_, side) => sideKey(report, side));
  return (
    chart &&
    html`<section><h2>Evidence recall over time</h2><figure>${chart}<figcaption>Each measured week, named by its Monday.${keys}</figcaption></figure></section>`
  );
}

function figureCell(text: string): Markup {
  return /\d/.test(text) ? html`<td>${text}</td>` : html`<td class="muted">${text}</td>`;
}

function groupSection(report: Report, { title, subject, columns, rows }: GroupTable): Markup {
  const spanOf = (side: number | undefined): number => columns.filter((column) => column.side === side).length;
  const sides = report.sides.map((_, side) => html`<th colspan="${spanOf(side)}">${sideKey(report, side)}</th>`);
  const body = rows.map(
    ({ name, note, cells }) =>
      html`<tr><th scope="row">${name}${note && html`<small>${note}</small>`}</th>${cells.map(figureCell)}</tr>\n`,
  );
  return html`<section><h2>${title}</h2><div class="wide"><table class="groups">
<thead><tr><td colspan="${1 + spanOf(undefined)}"></td>${sides}</tr><tr><th>${subject}</th>${columns.map(({ heading }) => html`<th>${heading}</th>`)}</tr></thead>
<tbody>${body}</tbody></table></div></section>\n`;
}
