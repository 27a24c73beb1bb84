import { accessSync, constants } from "node:fs";
import type { MemoryEvent } from "@plimsoll/core/memory/event";
import type { Lineage } from "@plimsoll/core/memory/place";
import { stampOf } from "@plimsoll/engine/index/file-state";
import { fileHolds } from "@plimsoll/engine/removal/file-search";
import { legibleHeader, lineageOf, SessionMemory } from "@plimsoll/pi/session/memory-entries";
import { MEMORY_MARKS } from "@plimsoll/pi/session/project-sessions";
import { readSession } from "@plimsoll/pi/session/read-session";
import { openingAfter, titleOf } from "@plimsoll/pi/session/title";
import { sessionKey } from "../library/listed-session.ts";
import type { SessionName } from "./memory-views.ts";

/** What one session file holds of memory. */
export interface SessionHolding {
  path: string;
  id: string;
  lineage: Lineage;
  events: readonly MemoryEvent[];
  /** How many of its memory entries could not be read. */
  skipped: number;
  title?: string;
}

let known = new Map<string, { stamp: string | undefined; holding: SessionHolding | null }>();

/** Only files that have changed since the last call are read. */
export function sessionHoldings(paths: readonly string[]): SessionHolding[] {
  known = new Map(
    paths.map((path) => {
      const [before, stamp] = [known.get(path), stampOf(path)?.stamp];
      return [path, before && before.stamp === stamp ? before : { stamp, holding: readHolding(path) }];
    }),
  );
  return [...known.values()].flatMap(({ holding }) => holding ?? []);
}

function readHolding(path: string): SessionHolding | null {
  if (!fileIsLegible(path)) return null;
  const header = legibleHeader(path);
  const memory = new SessionMemory(header?.id);
  const read = fileHolds(path, MEMORY_MARKS) ? readSession(path, (entry) => memory.add(entry)).header : header;
  if (!read) return null;
  return { path, id: read.id, lineage: lineageOf(read), events: memory.events, skipped: memory.skipped.length };
}

/** The list of sessions reports one that cannot be read. */
export function fileIsLegible(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

export function nameOf(holding: SessionHolding): SessionName {
  holding.title ??= titleIn(holding.path);
  return { key: sessionKey(holding.path), id: holding.id, title: holding.title };
}

export function titleIn(path: string): string {
  const summary = { name: "", opening: "" };
  readSession(path, (entry) => {
    if (entry.type === "session_info") summary.name = entry.name;
    summary.opening = openingAfter(summary.opening, entry.message);
  });
  return titleOf(path, summary);
}
