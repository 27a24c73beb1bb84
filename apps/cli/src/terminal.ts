import { stripVTControlCharacters } from "node:util";

/** Control characters, and the marks that reorder text, which could disguise what is printed. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Untrusted text as one line that a terminal will only display. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(UNPRINTABLE, " ");
}

export interface Column<Row> {
  heading: string;
  cell(row: Row): string;
  align?: "right";
}

/** Every cell is made printable. The last column is not padded, so it suits text of any width. */
export function table<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): string {
  const padded = columns.map(({ heading, cell, align }) => {
    const cells = [heading, ...rows.map((row) => printable(cell(row)))];
    const width = cells.reduce((widest, text) => Math.max(widest, text.length), 0);
    return cells.map((text) => (align === "right" ? text.padStart(width) : text.padEnd(width)));
  });
  const line = (index: number): string => padded.map((cells) => cells[index]).join("  ");
  return Array.from({ length: rows.length + 1 }, (_, index) => line(index).trimEnd()).join("\n");
}

/** Prints a command's result: as JSON, or else as `forPeople` puts it. */
export function printResult<Result>(
  result: Result,
  json: boolean | undefined,
  forPeople: (result: Result) => string,
): void {
  console.log(json ? printableJson(result) : forPeople(result));
}

/** JSON escapes only the first 32 control characters. The rest are escaped here, which leaves the value the same. */
function printableJson(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(UNPRINTABLE, escaped);
}

/** Shows a line of progress on stderr where that is a terminal. Null clears it. */
export function showProgress(text: string | null): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text ?? ""}`);
}
