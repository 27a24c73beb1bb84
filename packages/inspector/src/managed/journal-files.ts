import { win32 } from "node:path";
import { journalPath } from "@plimsoll/engine/plans/journal-file";
import { legibleHeader } from "@plimsoll/pi/session/memory-entries";
import type { OpenSession } from "../session/open-session.ts";

/** Where a session's plans may be: its own journal, then those of the sessions that it was forked from. */
export function journalPathsOf({ read: { header } }: OpenSession, agentDir: string): string[] {
  const ids = header ? [header.id] : [];
  const visited = new Set<string>();
  for (let path = header?.parentSession; path && !visited.has(path); ) {
    visited.add(path);
    const parent = legibleHeader(path);
    // Pi ends a file's name with its id, and a journal outlives a session that was moved or deleted.
    ids.push(parent?.id ?? win32.basename(path, ".jsonl").replace(/^.*?_/, ""));
    path = parent?.parentSession;
  }
  return ids.map((id) => journalPath(agentDir, id));
}
