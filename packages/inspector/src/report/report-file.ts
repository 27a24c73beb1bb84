import type { QualityView } from "../api/quality-views.ts";
import { csvReport } from "./csv.ts";
import type { ReportFile, ReportFormat, ReportOptions } from "./formats.ts";
import { htmlReport } from "./html.ts";
import { markdownReport } from "./markdown.ts";
import { type Report, reportOf } from "./report.ts";

const WRITERS: Record<ReportFormat, { mediaType: string; write(report: Report): string }> = {
  html: { mediaType: "text/html", write: htmlReport },
  md: { mediaType: "text/markdown", write: markdownReport },
  csv: { mediaType: "text/csv", write: csvReport },
  json: { mediaType: "application/json", write: (report) => `${JSON.stringify(report)}\n` },
};

/** It reads no clock, so the same figures give the same bytes. */
export function reportFile(view: QualityView, options: ReportOptions): ReportFile {
  const { mediaType, write } = WRITERS[options.format];
  return { name: `plimsoll-report.${options.format}`, mediaType, text: write(reportOf(view, options)) };
}
