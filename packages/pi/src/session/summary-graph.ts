import { readSummaryGraph, type StoredCompaction, type SummaryGraph } from "@plimsoll/core/compaction/graph";
import type { Entry } from "./entry.ts";

/** The summaries on one path of entries, from its root: ours, DS4's and Pi's own. */
export function summaryGraphOf(path: Iterable<Entry>): SummaryGraph {
  const messageIds: string[] = [];
  const messagesBefore = new Map<string | null, number>();
  const stored: StoredCompaction[] = [];
  for (const entry of path) {
    messagesBefore.set(entry.id, messageIds.length);
    if (entry.type === "compaction") {
      const count = messagesBefore.get(entry.firstKeptEntryId) ?? messageIds.length;
      const [firstId, lastId] = [messageIds[0], messageIds[count - 1]];
      const replaced = firstId && lastId ? { firstId, lastId, count } : null;
      stored.push({ entryId: entry.id, summary: entry.summary, details: entry.raw.details, replaced });
    } else if (entry.message && entry.message.role !== "system") messageIds.push(entry.id);
  }
  return readSummaryGraph(stored);
}
