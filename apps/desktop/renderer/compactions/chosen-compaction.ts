import type { CompactionRow } from "@plimsoll/inspector/api/compaction-views";

/** The one that the address names, else the one whose summary the chosen call held, else the nearest. */
export function chosenCompaction(rows: CompactionRow[], entry?: string, call?: number): CompactionRow | undefined {
  const named = rows.find(({ entryId }) => entryId === entry);
  if (named || !call) return named ?? rows.at(-1);
  return rows.findLast(({ nextCall }) => nextCall !== null && nextCall <= call) ?? rows[0];
}
