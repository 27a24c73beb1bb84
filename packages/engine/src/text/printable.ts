import { stripVTControlCharacters } from "node:util";

/** Control characters, and the marks that reorder text, which could disguise what is printed. */
export const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Untrusted text as one line that a terminal will only display. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(UNPRINTABLE, " ");
}

/** `toolResult` reads `tool result`. */
export function inWords(name: string): string {
  return name.replace(/[A-Z]/g, " $&").toLowerCase();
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
