/** The words and tables that the HTML and Markdown reports share. */

import { type Figures, type Metric, rateText } from "@plimsoll/core/quality/metrics";
import { costText, whole } from "@plimsoll/core/usage/figures";
import type { Report, ReportGroup, ReportSide } from "./report.ts";

export const TITLE = "Context quality";

export const COST_NOTE = "Compare Plimsoll with Pi alone: they are simulated at the same prices, from the same text.";

export const METRIC_GROUPS: [Metric["group"], string][] = [
  ["recall", "Recall"],
  ["context", "The context"],
  ["budget", "Use of each budget"],
];

interface Column {
  heading: string;
  /** The index of the side that it is of. */
  side?: number;
}

export interface GroupTable {
  title: string;
  subject: string;
  columns: Column[];
  rows: { name: string; note: string; cells: string[] }[];
}

export function sideName({ label, basis }: ReportSide): string {
  return basis === "simulated" ? `${label} (simulated)` : label;
}

export function contentsNote({ hasTitles }: Report): string {
  return hasTitles
    ? "Made by Plimsoll. It holds session titles, which may quote a first request and its paths, but no other message text."
    : "Made by Plimsoll. It holds no message text, titles, paths or folder names.";
}

export interface CostLine {
  name: string;
  /** Undefined for Pi alone. */
  side?: number;
  cost: number;
  text: string;
}

/** Each replay comes after Pi alone under the same assumptions, which is what its saving is against. */
export function costLines({ sides, totals }: Report): CostLine[] {
  let lastStock: number | undefined;
  return sides.flatMap((side, index): CostLine[] => {
    const figures = totals[index] as Figures;
    const line = (name: string, cost: number): CostLine => ({ name, cost, text: costText(cost, figures.calls) });
    const own = { ...line(sideName(side), figures.cost), side: index };
    if (side.basis === "recorded" || figures.stockCost === lastStock) return [own];
    lastStock = figures.stockCost;
    return [line("Pi alone (simulated)", figures.stockCost), own];
  });
}

const SIDE_COLUMNS = [
  { heading: "Evidence recall", cell: ({ rates }: Figures): string => rateText(rates.evidence) },
  { heading: "Input cost", cell: (figures: Figures): string => costText(figures.cost, figures.calls) },
];

/** Beside the recorded cost alone, a change of prices would pass for a saving. */
const REPLAY_COLUMNS = [
  ...SIDE_COLUMNS,
  { heading: "Cost of Pi alone", cell: (figures: Figures): string => costText(figures.stockCost, figures.calls) },
];

export function groupTables(report: Report): GroupTable[] {
  const bySide = report.sides.flatMap(({ basis }, side) =>
    (basis === "simulated" ? REPLAY_COLUMNS : SIDE_COLUMNS).map((column) => ({ ...column, side })),
  );
  const cellsOf = ({ figures }: ReportGroup): string[] => [
    whole(figures[0]?.calls ?? 0),
    ...bySide.map(({ cell, side }) => cell(figures[side] as Figures)),
  ];
  const tableOf = (subject: string, groups: ReportGroup[]): GroupTable => ({
    title: `By ${subject.toLowerCase()}`,
    subject,
    columns: [{ heading: "Sessions" }, { heading: "Calls" }, ...bySide],
    rows: groups.map((group) => ({ name: group.name, note: "", cells: [whole(group.sessions), ...cellsOf(group)] })),
  });
  const sessions: GroupTable = {
    title: "By session",
    subject: "Session",
    columns: [{ heading: "Calls" }, ...bySide],
    rows: report.bySession.map((session) => ({
      name: session.title || session.name,
      note: [
        session.project,
        session.id?.slice(0, 13),
        session.copiedCalls > 0 && `${whole(session.copiedCalls)} copied`,
        session.unscoredCalls > 0 && `${whole(session.unscoredCalls)} not scored`,
      ]
        .filter(Boolean)
        .join(" · "),
      cells: cellsOf(session),
    })),
  };
  const groups = [
    tableOf("Week", report.byWeek),
    tableOf("Model", report.byModel),
    tableOf("Project", report.byProject),
  ];
  return [...groups, sessions].filter(({ rows }) => rows.length > 0);
}
