import { closeSync, mkdirSync, openSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite, { type Database } from "better-sqlite3";
import { type Migrations, migrate, SchemaMismatchError } from "./migrations.ts";

const LOCK_WAIT_MS = 30_000;

function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

export function isCorruption(error: unknown): boolean {
  return error instanceof SchemaMismatchError || /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
}

export function deleteCacheDatabase(path: string): void {
  for (const suffix of ["-wal", "-shm", ""]) rmSync(path + suffix, { force: true });
}

/** When two processes switch a new file to WAL together, SQLite fails one at once instead of letting it wait. */
function useWal(db: Database): void {
  const deadline = Date.now() + LOCK_WAIT_MS;
  while (true) {
    try {
      db.pragma("journal_mode = WAL");
      return;
    } catch (error) {
      if (!codeOf(error).startsWith("SQLITE_BUSY") || Date.now() > deadline) throw error;
    }
  }
}

function open(path: string, migrations: Migrations): Database {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  createPrivately(path);
  const db = new Sqlite(path, { timeout: LOCK_WAIT_MS });
  try {
    useWal(db);
    migrate(db, migrations);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/**
 * SQLite gives its other files the permissions of this one. An existing file is left unopened, because closing
 * any descriptor of it drops the POSIX locks that this process's other connections hold.
 */
function createPrivately(path: string): void {
  try {
    closeSync(openSync(path, "wx", 0o600));
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

/** Opens a database that holds nothing but what can be derived again, so a corrupt one is replaced. */
export function openCacheDatabase(path: string, migrations: Migrations): Database {
  try {
    return open(path, migrations);
  } catch (error) {
    if (!isCorruption(error)) throw error;
    deleteCacheDatabase(path);
    return open(path, migrations);
  }
}
