/** DS4's pins and memories, as events of ours. Nothing is rewritten: they are translated on each reading. */

import { PRIVACY_LEVELS } from "@plimsoll/core/config/schema";
import { EVENT_VERSION } from "@plimsoll/core/memory/event";
import type { Entry } from "./entry.ts";
import { asFields, asList, asText, asTime, type Fields } from "./fields.ts";

type Ds4Kind = "pin" | "fact";

const KINDS = new Map<string, Ds4Kind>([
  ["ds4-context-pin-v1", "pin"],
  ["ds4-context-memory-v1", "fact"],
]);
const CHECKPOINT = "ds4-rebase-checkpoint-v1";

/** What is yet to be checked against the schema of events. Undefined for an entry of any other type. */
export function ds4EventsOf(entry: Entry & { type: "custom" }, sessionId: string | undefined): Fields[] | undefined {
  const kind = KINDS.get(entry.customType);
  if (!kind && entry.customType !== CHECKPOINT) return undefined;
  const data = asFields(entry.raw.data);
  if (data.schemaVersion !== 1) return [{}];
  const events = kind ? mutation(kind, data, sessionId) : checkpoint(entry.id, data);
  return events.map((event) => ({ v: EVENT_VERSION, at: entry.time || asTime(data.createdAt), ...event }));
}

function mutation(kind: Ds4Kind, data: Fields, sessionId: string | undefined): Fields[] {
  const { operation, mutationId: id, status, reason } = data;
  if (operation === "status") return [{ id, ...statusOf(data.pinId ?? data.memoryId, status), reason }];
  const added = { id, ...additionOf(kind, asFields(data.item), sessionId) };
  if (operation !== "supersede") return [operation === "add" ? added : {}];
  const supersededBy = asFields(data.item).id;
  return [added, { id: `${id}:previous`, ...statusOf(data.previousId, "superseded"), supersededBy }];
}

/** A rebased session has none of its source's entries, so an inherited branch pin starts from the checkpoint. */
function checkpoint(entryId: string, { id, pins, memories, sourceSessionId }: Fields): Fields[] {
  const inherit = (kind: Ds4Kind, stored: unknown): Fields[] => {
    const item = asFields(stored);
    const eventId = `${id}:${item.id}`;
    const added = additionOf(kind, { ...item, branchLeafId: entryId }, asText(sourceSessionId) || undefined);
    const isActive = (item.status ?? "active") === "active";
    return [
      { id: eventId, ...added },
      ...(isActive ? [] : [{ id: `${eventId}:status`, ...statusOf(item.id, item.status) }]),
    ];
  };
  return [
    ...asList(pins).flatMap((pin) => inherit("pin", pin)),
    ...asList(memories).flatMap((fact) => inherit("fact", fact)),
  ];
}

function statusOf(target: unknown, status: unknown): Fields {
  return { op: "status", target, status: status === "deleted" ? "unpinned" : status };
}

function additionOf(kind: Ds4Kind, item: Fields, sessionId: string | undefined): Fields {
  // A level that we do not know must not count as none.
  const level = item.classification
    ? (PRIVACY_LEVELS.find((each) => each === item.classification) ?? "local-only")
    : undefined;
  const said = kind === "pin" ? { text: item.content } : { text: item.claim, type: "fact", key: item.key || undefined };
  const entryIds = [item.sourceEntryId, ...asList(item.sourceEntryIds)].filter(Boolean);
  const source = { speaker: "unknown", via: "ds4", sessionId, file: asText(item.sourceFile) || undefined };
  return {
    op: "add",
    target: item.id,
    scope: { kind: item.scope, entryId: item.branchLeafId, path: item.projectPath },
    content: { kind, level, ...said },
    sources: entryIds.length > 0 ? entryIds.map((entryId) => ({ ...source, entryId })) : [source],
  };
}
