import type { TranscriptRow } from "@plimsoll/inspector/api/transcript-views";

const PAGE_ROWS = 24;

/** Browsers cap an element's height, some at about 16 million pixels. */
const MAX_ESTIMATED_HEIGHT = 8_000_000;

/** The row that shows an entry, or -1. */
export function indexOfEntry(rows: readonly TranscriptRow[], entryId: string): number {
  return rows.findIndex((row) => row.entryId === entryId || row.resultIds.includes(entryId));
}

/** The call that a row ended, else the next one, which is the first to hold it. */
export function callAtRow(rows: readonly TranscriptRow[], index: number): number | undefined {
  return rows.find((row, at) => at >= index && row.call !== null)?.call ?? undefined;
}

/** The user's nearest message after or before a row, or -1. */
export function adjacentRequest(rows: readonly TranscriptRow[], index: number, step: 1 | -1): number {
  return step > 0
    ? rows.findIndex((row, at) => at > index && row.kind === "user")
    : rows.findLastIndex((row, at) => at < index && row.kind === "user");
}

/** The rows whose bodies are fetched together with this one's. */
export function pageOf(rows: readonly TranscriptRow[], index: number): string[] {
  const start = index - (index % PAGE_ROWS);
  return rows.slice(start, start + PAGE_ROWS).map((row) => row.entryId);
}

/** A row's height before its body has been drawn. */
export function estimatedHeight(row: TranscriptRow | undefined, count: number): number {
  const height = row?.kind === "event" ? 32 : 56 + 20 * (row?.resultIds.length ?? 0);
  return Math.min(height, Math.ceil(MAX_ESTIMATED_HEIGHT / count));
}
