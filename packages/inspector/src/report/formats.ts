export const REPORT_FORMATS = ["html", "md", "csv", "json"] as const;

/** Also the extension of its file. */
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export interface ReportOptions {
  format: ReportFormat;
  titles: boolean;
}

export interface ReportFile {
  name: string;
  mediaType: string;
  text: string;
}
