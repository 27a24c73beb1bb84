import type { MemoryEvent } from "./event.ts";
import type { Scope } from "./record.ts";

/** A session and those that it was forked from, each with the time until which it shared their history. */
export type Lineage = ReadonlyMap<string, number>;

/** Where in which session records are being read. */
export interface Place {
  isOnBranch(entryId: string): boolean;
  isProject(path: string): boolean;
}

/** Whether a journal's event is one for this session to read. */
export function isMeantFor({ session, at }: MemoryEvent, lineage: Lineage): boolean {
  return session === undefined || at <= (lineage.get(session) ?? -1);
}

export function appliesAt(scope: Scope, place: Place): boolean {
  if (scope.kind === "branch") return place.isOnBranch(scope.entryId);
  return scope.kind !== "project" || place.isProject(scope.path);
}

/** Of one session's events, those that others in its project may read: all but those of its own records. */
export function lentEvents(events: readonly MemoryEvent[]): MemoryEvent[] {
  const own = new Set(
    events.flatMap((event) => (event.op === "add" && event.scope.kind !== "project" ? event.target : [])),
  );
  return events.filter(({ target }) => !own.has(target));
}
