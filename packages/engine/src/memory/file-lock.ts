import type { Database } from "better-sqlite3";
import { connect } from "../storage/cache-database.ts";

const WAIT_MS = 10_000;

/**
 * Runs `work` while no other process holds the lock for a path. Node has no file locks, so this borrows SQLite's, on
 * an empty database. The system releases it when its holder dies, so it can neither go stale nor be stolen.
 */
export function withFileLock<Result>(path: string, work: () => Result): Result {
  const lock = connect(`${path}.lock`, WAIT_MS);
  try {
    take(lock, path);
    return work();
  } finally {
    lock.close();
  }
}

function take(lock: Database, path: string): void {
  try {
    lock.exec("BEGIN IMMEDIATE");
  } catch (cause) {
    throw new Error(`${path} could not be locked, so nothing was written: ${(cause as Error).message}.`, { cause });
  }
}
