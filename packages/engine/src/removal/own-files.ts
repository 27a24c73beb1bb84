/** Which of Plimsoll's own files, besides its memory journals, may hold some words. */

import { existsSync, readdirSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { journalPath } from "../plans/journal-file.ts";
import { cacheDatabasePath } from "../storage/cache-location.ts";
import { fileHolds, spellings } from "./file-search.ts";

const DATABASE = /\.db(-wal|-shm|-journal)?$/;
/** Opening one of these would drop the locks that this process holds on it. None has text. */
const LOCKED = /\.(db|db-wal|db-shm|lock|lock-journal)$/;

export interface OwnFiles {
  cached: string[];
  /** A plan journal only refers to memory, but may quote the same words from a project's file. */
  plans: string[];
  /** Whatever else in the folder has them, such as an export that was saved there. */
  others: string[];
}

/**
 * Every database in the cache counts, whatever its bytes: an index holds words in pieces, vectors stand for them, and
 * free pages and write-ahead logs keep deleted rows.
 */
export function ownFilesHolding(agentDir: string, texts: readonly string[]): OwnFiles {
  const cache = dirname(cacheDatabasePath(agentDir));
  const plans = dirname(journalPath(agentDir, "any"));
  const needles = spellings(texts);
  const found: OwnFiles = { cached: [], plans: [], others: [] };
  for (const path of filesIn(dirname(cache))) {
    const isCached = path.startsWith(cache + sep);
    if (isCached && DATABASE.test(path)) found.cached.push(path);
    else if (!LOCKED.test(path) && fileHolds(path, needles)) {
      found[isCached ? "cached" : path.startsWith(plans + sep) ? "plans" : "others"].push(path);
    }
  }
  // A database goes after its log, so that a new one never meets the old log.
  found.cached.sort().reverse();
  return found;
}

function filesIn(folder: string): string[] {
  const children = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return children.flatMap((child) => (child.isFile() ? join(child.parentPath, child.name) : []));
}
