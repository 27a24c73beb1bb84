import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { type MemoryEvent, parseEvent, type Unreadable } from "@plimsoll/core/memory/event";
import type { Lineage } from "@plimsoll/core/memory/place";
import type { SessionHeader } from "./cursor.ts";
import { ds4EventsOf } from "./ds4-memory.ts";
import type { Entry } from "./entry.ts";
import { asFields, asList } from "./fields.ts";
import { readHeader } from "./read-session.ts";

/** The `customType` of the entries that hold events. Their data is `{ events }`, so that a change is stored whole or not at all. */
export const MEMORY_ENTRY = "plimsoll-memory";

/** The events in one session's entries, ours and DS4's, from all its branches. Give it the entries in file order. */
export class SessionMemory {
  readonly events: MemoryEvent[] = [];
  /** The entries that were left out, and why. */
  readonly skipped: { entryId: string; cause: Unreadable }[] = [];
  readonly #sessionId: string | undefined;

  constructor(sessionId: string | undefined) {
    this.#sessionId = sessionId;
  }

  add(entry: Entry): void {
    if (entry.type !== "custom") return;
    const stored = entry.customType === MEMORY_ENTRY ? ownEventsOf(entry) : ds4EventsOf(entry, this.#sessionId);
    for (const event of (stored ?? []).map(parseEvent)) {
      if (typeof event === "string") this.skipped.push({ entryId: entry.id, cause: event });
      // Only a journal may remove a record or exclude a source: a session file may have come from anyone.
      else if (event.op !== "remove" && event.op !== "source") this.events.push(event);
    }
  }
}

function ownEventsOf(entry: Entry): unknown[] {
  const events = asList(asFields(entry.raw.data).events);
  return events.length > 0 ? events : [{}];
}

/** One name for a project's folder, however it was reached. */
export function projectOf(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch {
    return resolve(folder);
  }
}

/** It ends at the first parent whose file is gone. */
export function lineageOf(header: Pick<SessionHeader, "id" | "time" | "parentSession">): Lineage {
  const lineage = new Map([[header.id, Number.POSITIVE_INFINITY]]);
  for (let child = header; child.parentSession; ) {
    const parent = legibleHeader(child.parentSession);
    if (!parent || lineage.has(parent.id)) break;
    lineage.set(parent.id, child.time);
    child = parent;
  }
  return lineage;
}

/** The path comes from a file that anyone may have written, so it may name a pipe, a folder or nothing. */
export function legibleHeader(path: string): SessionHeader | null {
  try {
    return statSync(path).isFile() ? readHeader(path) : null;
  } catch {
    return null;
  }
}
