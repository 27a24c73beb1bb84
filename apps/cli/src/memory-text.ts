/** What `plimsoll memory` and `plimsoll persona` print for people. */

import { counted, whole } from "@plimsoll/core/usage/figures";
import { printable, table } from "@plimsoll/engine/text/printable";
import {
  LISTED_KINDS,
  type MemoryRow,
  type MemoryStatus,
  type RecordView,
  type Removal,
} from "@plimsoll/inspector/memory/memory-views";
import type { Import } from "@plimsoll/inspector/memory/transfer";
import { oneLine } from "@plimsoll/pi/session/one-line";

export const PREVIEW = "This is a preview, and nothing has changed. To do it, add --apply.";

export function lines(...texts: readonly (string | readonly string[])[]): string {
  return texts.flat().map(printable).join("\n");
}

function listed(heading: string, items: readonly string[]): string[] {
  return items.length > 0 ? [heading, ...items.map((item) => `  ${item}`)] : [];
}

export function statusText({ answer, counts, removed, sessions, journals }: MemoryStatus): string {
  const kinds = table(LISTED_KINDS, [
    { heading: "KIND", cell: (kind) => kind },
    { heading: "CURRENT", cell: (kind) => whole(counts[kind].current), align: "right" },
    { heading: "ENDED", cell: (kind) => whole(counts[kind].ended), align: "right" },
  ]);
  const rest = `${counted(removed, "record")} removed. Memory entries are in ${counted(sessions, "session")}.`;
  return [answer, kinds, lines(rest, listed("Journals:", journals))].join("\n\n");
}

export function rowsText(rows: readonly MemoryRow[]): string {
  if (rows.length === 0) return "No records.";
  return table(rows, [
    { heading: "ID", cell: ({ key }) => key },
    { heading: "KIND", cell: ({ kind }) => kind },
    { heading: "STATE", cell: ({ state }) => state },
    { heading: "WHERE", cell: ({ where }) => where },
    { heading: "TEXT", cell: ({ text }) => oneLine(text) },
  ]);
}

export function recordText({ key, kind, state, where, reason, unsent, history, evidence }: RecordView): string {
  const revisions = history.flatMap(({ number, at, text, sources }) => [
    `Revision ${number}, ${new Date(at).toISOString()}`,
    ...text.split("\n").map((line) => `  ${line}`),
    ...sources.map(({ speaker, via, sessionId, entryId, file }) =>
      [`  from ${speaker}, by ${via}`, sessionId, entryId, file].filter(Boolean).join(" "),
    ),
  ]);
  const said = evidence.map(({ id, against, text }) => `${id}  ${against ? "against" : "for"}  ${text}`);
  return lines(
    `${key}: ${kind}, ${state}. ${where}.`,
    reason ?? [],
    unsent ?? [],
    revisions,
    listed("Evidence:", said),
  );
}

export function removalText(removal: Removal): string {
  const { applied, records, journals, cached, plans, sessions, otherRecords, otherFiles } = removal;
  const named = ({ id, text }: { id: string; text: string }): string => `${id}  ${oneLine(text)}`;
  return lines(
    records.length > 0 ? [] : "That was already removed.",
    listed(`${applied ? "Removed" : "To be removed"} for good, with every revision:`, records.map(named)),
    listed(applied ? "Rewritten:" : "To be rewritten:", journals),
    listed(`${applied ? "Deleted" : "To be deleted"} (the cache is built again, without the words):`, cached),
    listed(`${applied ? "Deleted" : "To be deleted"} (records of past calls that quote the words):`, plans),
    listed(
      "Pi's session files are never written. These still hold the words:",
      sessions.map(({ path }) => path),
    ),
    listed("These other records have the same words, and stay:", otherRecords.map(named)),
    listed("These other files have them, and stay:", otherFiles),
  );
}

export function importText({
  applied,
  individual,
  added,
  updated,
  unchanged,
  blocked,
  refused,
  removal,
}: Import): string {
  const summary = lines(
    individual ? `Individual ${individual.key}${individual.isNew ? " (new)" : ""} in ${individual.root}` : [],
    `${applied ? "Added" : "To be added:"} ${counted(added, "record")}; ${whole(updated)} updated, ${whole(unchanged)} already here.`,
    blocked > 0 ? `Left out: ${counted(blocked, "record")} that you removed.` : [],
    refused.map(({ id, rule }) => `Left out: ${id}, which seems to hold a secret (${rule}). Secrets are never stored.`),
  );
  return removal ? `${summary}\n${removalText(removal)}` : summary;
}
