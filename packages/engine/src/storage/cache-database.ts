import { closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import type Sqlite from "better-sqlite3";
import type { Database } from "better-sqlite3";
import { type Migrations, migrate, SchemaMismatchError } from "./migrations.ts";

const LOCK_WAIT_MS = 30_000;

export interface OpenOptions {
  /** How long a statement waits for another process's lock. It blocks the thread meanwhile. */
  lockWaitMs?: number;
  /** For rows that cannot be made again: a corrupt file is then renamed, and not deleted. */
  keepsDamaged?: boolean;
  /** Told, in a sentence for the user, when a corrupt file has been replaced. */
  onReplaced?(notice: string): void;
}

function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

export function isCorruption(error: unknown): boolean {
  return error instanceof SchemaMismatchError || /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
}

export function isLocked(error: unknown): boolean {
  return codeOf(error).startsWith("SQLITE_BUSY");
}

const ADVICE: [code: RegExp, advice: string][] = [
  [/^SQLITE_(FULL|IOERR)/, "The disk may be full, or failing."],
  [/^SQLITE_(READONLY|CANTOPEN|PERM)/, "It must be a file that you can write, in a folder that you can write."],
  [/^SQLITE_BUSY/, "Another program is holding it."],
  [/^SQLITE_/, "If you delete it, it is started afresh."],
];

/** SQLite's messages name no file and no remedy. The code stays as it is. */
export function explained(error: unknown, path: string): unknown {
  const advice = ADVICE.find(([code]) => code.test(codeOf(error)))?.[1];
  if (!advice) return error;
  const message = `${(error as Error).message} (${path}). ${advice}`;
  return Object.assign(new Error(message, { cause: error }), { code: codeOf(error) });
}

export function deleteCacheDatabase(path: string): void {
  for (const suffix of ["-wal", "-shm", ""]) rmSync(path + suffix, { force: true });
}

export function discardDamaged(path: string, cause: unknown, { keepsDamaged, onReplaced }: OpenOptions): void {
  const aside = `${path}.damaged-${Date.now()}`;
  for (const suffix of keepsDamaged ? ["-wal", ""] : []) {
    if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix);
  }
  deleteCacheDatabase(path);
  const kept = keepsDamaged ? ` The old one is kept as ${aside}.` : "";
  onReplaced?.(`${path} was damaged (${(cause as Error).message}), and has been started afresh.${kept}`);
}

/** SQLite has no checksums, so it does not notice damage inside a value. */
export function storedJson<Value>(text: string): Value {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw Object.assign(new Error("a row is not as it was written", { cause }), { code: "SQLITE_CORRUPT" });
  }
}

/** When two processes switch a new file to WAL together, SQLite fails one at once instead of letting it wait. */
function useWal(db: Database, lockWaitMs: number): void {
  const deadline = Date.now() + lockWaitMs;
  while (true) {
    try {
      db.pragma("journal_mode = WAL");
      return;
    } catch (error) {
      if (!isLocked(error) || Date.now() >= deadline) throw error;
    }
  }
}

export function connect(path: string, lockWaitMs: number): Database {
  // Loaded here, so that a native module that is missing or broken fails only those who need a database.
  const Connection: typeof Sqlite = createRequire(import.meta.url)("better-sqlite3");
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  createPrivately(path);
  return new Connection(path, { timeout: lockWaitMs });
}

function open(path: string, migrations: Migrations, lockWaitMs = LOCK_WAIT_MS): Database {
  const db = connect(path, lockWaitMs);
  try {
    useWal(db, lockWaitMs);
    // A power cut may then lose the last transactions, but damages nothing.
    db.pragma("synchronous = NORMAL");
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

/** Opens a database that Plimsoll can do without, so a corrupt one is replaced. */
export function openCacheDatabase(path: string, migrations: Migrations, options: OpenOptions = {}): Database {
  try {
    return open(path, migrations, options.lockWaitMs);
  } catch (error) {
    if (!isCorruption(error)) throw error;
    discardDamaged(path, error, options);
    return open(path, migrations, options.lockWaitMs);
  }
}
