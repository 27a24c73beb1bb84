import { type Rate, rateText } from "@plimsoll/core/quality/metrics";
import { whole } from "@plimsoll/core/usage/figures";
import type { Report } from "./report.ts";
import { COST_NOTE, contentsNote, costLines, groupTables, METRIC_GROUPS, sideName, TITLE } from "./tables.ts";

/** What could start markup, maths, a link or a new cell. The report's text already has no line breaks. */
const MARKUP = /[\\`*_[\]<>|~&@]|\$(?=.*\$)|:(?=\S)|(?<=www)\./gi;

function row(cells: string[]): string {
  return `| ${cells.map((cell) => cell.replace(MARKUP, "\\$&")).join(" | ")} |`;
}

/** The first `textColumns` are aligned left, and the figures right. */
function table(headings: string[], rows: string[][], textColumns = 1): string {
  const rule = `|${headings.map((_, index) => (index < textColumns ? "---" : "---:")).join("|")}|`;
  return [row(headings), rule, ...rows.map(row)].join("\n");
}

function rateWithCounts(rate: Rate): string {
  return rate.value === null ? rateText(rate) : `${rateText(rate)} (${whole(rate.part)} of ${whole(rate.whole)})`;
}

export function markdownReport(report: Report): string {
  const sides = report.sides.map(sideName);
  const costs = costLines(report).map(({ name, text }) => [name, text]);
  const metrics = METRIC_GROUPS.flatMap(([group, title]) => {
    const rows = report.metrics
      .filter((metric) => metric.group === group)
      .map(({ name, label, meaning }) => [
        label,
        meaning,
        ...report.totals.map(({ rates }) => rateWithCounts(rates[name])),
      ]);
    return [`## ${title}`, table(["Measure", "Meaning", ...sides], rows, 2)];
  });
  const groups = groupTables(report).flatMap(({ title, subject, columns, rows }) => [
    `## ${title}`,
    table(
      [subject, ...columns.map(({ heading, side }) => (side === undefined ? heading : `${sides[side]}: ${heading}`))],
      rows.map(({ name, note, cells }) => [note ? `${name} (${note})` : name, ...cells]),
    ),
  ]);
  const blocks = [
    `# ${TITLE}`,
    report.headline,
    report.assumptions.map((line) => `- ${line}`).join("\n"),
    "## Input cost",
    COST_NOTE,
    table(["Context", "Cost"], costs),
    ...metrics,
    ...groups,
    contentsNote(report),
  ];
  return `${blocks.join("\n\n")}\n`;
}
