import type { Figures } from "@plimsoll/core/quality/metrics";
import { stringify } from "csv-stringify/sync";
import type { Report, ReportGroup, ReportSession } from "./report.ts";

type Row = Record<string, string | number | null | undefined>;

function cellsOf({ rates, calls, folds, tokens, cost, weight, stockCost, stockWeight }: Figures): Row {
  const ratios = Object.entries(rates).flatMap(([name, { value, part, whole }]) => [
    [name, value],
    [`${name}Part`, part],
    [`${name}Whole`, whole],
  ]);
  // An empty cell is left out of a spreadsheet's average; a zero would pass for a measurement.
  const costs = { cost: cost || null, weight, stockCost: stockCost || null, stockWeight: stockWeight || null };
  return { calls, folds, tokens, ...costs, ...Object.fromEntries(ratios) };
}

/** One row for each side of each group. */
export function csvReport(report: Report): string {
  const scopes = {
    total: [{ name: "All", sessions: report.bySession.length, figures: report.totals }],
    week: report.byWeek,
    model: report.byModel,
    project: report.byProject,
    session: report.bySession,
  };
  const rows = Object.entries(scopes).flatMap(([scope, groups]) =>
    groups.flatMap(({ name, id, title, project, sessions, figures }: ReportGroup & Partial<ReportSession>) =>
      report.sides.map(({ label, basis }, side) => ({
        ...{ format: report.format, scope, name, id, ...(report.hasTitles && { title }), project },
        ...{ side: label, basis, sessions, ...cellsOf(figures[side] as Figures) },
      })),
    ),
  );
  // Without the mark, Excel reads the file in the system's code page.
  return stringify(rows, {
    header: true,
    bom: true,
    escape_formulas: true,
    quoted_string: true,
    record_delimiter: "windows",
  });
}
