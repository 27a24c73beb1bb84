import type { MemoryEvent } from "./event.ts";
import { latestRevision, type MemoryRecord } from "./record.ts";

export interface MemoryState {
  /** By id, in the order that they were added. */
  records: Map<string, MemoryRecord>;
  removed: Set<string>;
  /** Sessions that lend nothing to others. */
  excludedSources: Set<string>;
}

/**
 * The state that some events give, from however many places they were read. Events of one time keep their order. With
 * `at`, it is the state as it stood then, except that what has been removed since is gone from the past too.
 */
export function reduce(events: readonly MemoryEvent[], at: number = Number.POSITIVE_INFINITY): MemoryState {
  const removed = new Set(events.flatMap(({ op, target }) => (op === "remove" ? target : [])));
  const state: MemoryState = { records: new Map(), removed, excludedSources: new Set() };
  const seen = new Set<string>();
  const due = events.filter((event) => event.at <= at && !removed.has(event.target));
  // Additions go first, so that a clock that was set back cannot put a change before its record.
  for (const event of due.sort((a, b) => Number(b.op === "add") - Number(a.op === "add") || a.at - b.at)) {
    if (!seen.has(event.id)) apply(state, event);
    seen.add(event.id);
  }
  settleDs4Clashes(state);
  return state;
}

/** DS4 stores no event for this rule of its own: of two active memories with one scope and key, the later is invalid. */
function settleDs4Clashes({ records }: MemoryState): void {
  const holders = new Map<string, string>();
  for (const record of records.values()) {
    const { id, content, scope, status } = record;
    if (status !== "active" || content.kind !== "fact" || !content.key) continue;
    if (latestRevision(record).sources[0]?.via !== "ds4") continue;
    const slot = `${scope.kind} ${content.key}`;
    const holder = holders.get(slot);
    if (holder) records.set(id, { ...record, status: "invalid", reason: `It has the same key as ${holder}.` });
    else holders.set(slot, id);
  }
}

function apply({ records, excludedSources }: MemoryState, event: MemoryEvent): void {
  const { id: eventId, at, target } = event;
  const record = records.get(target);
  if (event.op === "source") {
    if (event.excluded) excludedSources.add(target);
    else excludedSources.delete(target);
  } else if (record) {
    records.set(target, changed(record, event));
  } else if (event.op === "add") {
    const { scope, content, sources } = event;
    const revisions = [{ eventId, at, content, sources }];
    records.set(target, { id: target, scope, content, revisions, status: "active", acceptedBy: [], changedAt: at });
  }
}

function changed(record: MemoryRecord, event: MemoryEvent): MemoryRecord {
  const changedAt = Math.max(record.changedAt, event.at);
  if (event.op === "status") {
    return { ...record, status: event.status, reason: event.reason, supersededBy: event.supersededBy, changedAt };
  }
  if (event.op === "accept")
    return { ...record, acceptedBy: [...new Set([...record.acceptedBy, event.by])], changedAt };
  if (event.op !== "revise" || event.content.kind !== record.content.kind) return record;
  // Two sessions may each have corrected the same revision. Both were acknowledged, so both stay in the history.
  const { id: eventId, at, content, sources } = event;
  const revisions = [...record.revisions, { eventId, at, content, sources }];
  return { id: record.id, scope: record.scope, content, revisions, status: "active", acceptedBy: [], changedAt };
}
