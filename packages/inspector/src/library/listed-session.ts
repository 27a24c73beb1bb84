import { createHash } from "node:crypto";
import type { IndexedSession } from "@plimsoll/engine/index/records";
import type { SessionIndex } from "@plimsoll/engine/index/session-index";

/** The part of the index that one inspector or command sees: others may have opened other folders. */
export interface Shelf {
  database: string;
  /** Session files, with links resolved. */
  paths: string[];
  /** Those among them that are bundled samples. */
  samples: string[];
}

export function sessionKey(path: string): string {
  return createHash("sha256").update(path).digest("hex").slice(0, 16);
}

/** Newest first. */
export function sessionsOn(index: SessionIndex, shelf: Shelf): IndexedSession[] {
  const paths = new Set(shelf.paths);
  return index
    .sessions()
    .filter(({ path }) => paths.has(path))
    .sort((a, b) => b.summary.updatedAt - a.summary.updatedAt || (a.path < b.path ? -1 : 1));
}
