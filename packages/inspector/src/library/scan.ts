import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { sep } from "node:path";
import { stampOf } from "@plimsoll/engine/index/file-state";
import { isSearchable } from "@plimsoll/engine/index/indexer";
import type { IndexedSession } from "@plimsoll/engine/index/records";
import type { SessionIndex } from "@plimsoll/engine/index/session-index";
import { listSessionFiles, type Surroundings, sessionFolders } from "@plimsoll/pi/locations";

export interface Scan {
  /** Pi's folders, then what the user opened. */
  sources: string[];
  /** The session files in them, newest first. */
  paths: string[];
  /** Files that are new or changed, newest first, and indexed ones that are gone. */
  stale: { path: string; size: number }[];
  /** Files with entries that are not yet searchable. */
  unsearchable: string[];
  /** The same for two scans only if the list has not changed between them. */
  version: string;
}

/** Compares the disk with the index. It reads no session and writes nothing. */
export function scan(index: SessionIndex, around: Surroundings, opened: readonly string[]): Scan {
  const indexed = new Map(index.sessions().map((session) => [session.path, session]));
  const sources = [...new Set([...ownFolders(indexed.values(), around), ...opened])];
  const files = listSessionFiles(sources).sort((a, b) => b.modifiedAt - a.modifiedAt);
  const paths = files.map(({ path }) => path);
  const found = new Set(paths);
  const changed = files.filter(({ path }) => stampOf(path)?.stamp !== indexed.get(path)?.state.stamp);
  const gone = [...indexed.keys()].filter((path) => !found.has(path) && !stampOf(path));
  const listed = paths.flatMap((path) => indexed.get(path) ?? []);
  return {
    sources,
    paths,
    stale: [...changed, ...gone.map((path) => ({ path, size: 0 }))],
    unsearchable: listed.filter((session) => !isSearchable(session)).map(({ path }) => path),
    version: createHash("sha256")
      .update(listed.map(({ row, state, searchableEntries }) => `${row} ${state.stamp} ${searchableEntries}`).join())
      .digest("hex"),
  };
}

/**
 * A project can keep its sessions in a folder of its own. Only the sessions in Pi's folders may name projects: one
 * that was once opened from elsewhere must not change what is listed, or a rebuilt index would differ.
 */
function ownFolders(sessions: Iterable<IndexedSession>, around: Surroundings): string[] {
  const roots = sessionFolders([], around).flatMap((folder) =>
    existsSync(folder) ? realpathSync.native(folder) + sep : [],
  );
  const own = [...sessions].filter(({ path }) => roots.some((root) => path.startsWith(root)));
  return sessionFolders(own.map(({ summary }) => summary.cwd).sort(), around);
}
