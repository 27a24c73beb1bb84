import { lstatSync, mkdirSync, rmSync } from "node:fs";

/** A save takes milliseconds, so a lock this old was left by a process that died. */
const STALE_MS = 3000;
const PAUSE_MS = 10;

/**
 * Runs `work` while no other process does for this path. A folder is the lock, as making one is atomic anywhere. Unlike
 * `withFileLock` it needs no SQLite, and leaves no file behind in a project.
 */
export function withFolderLock<Result>(path: string, work: () => Result): Result {
  const lock = `${path}.lock`;
  const release = (): void => rmSync(lock, { recursive: true, force: true });
  while (!tryToMake(lock)) {
    const made = lstatSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - made) > STALE_MS) release();
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
  }
  try {
    return work();
  } finally {
    release();
  }
}

function tryToMake(folder: string): boolean {
  try {
    mkdirSync(folder);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}
