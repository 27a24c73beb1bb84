import { deleteCacheDatabase, type OpenOptions } from "../storage/cache-database.ts";
import { CacheFile } from "../storage/cache-file.ts";
import { SessionIndex } from "./session-index.ts";

const shared = new Map<string, CacheFile<SessionIndex>>();

export function indexFile(path: string, options: OpenOptions): CacheFile<SessionIndex> {
  return new CacheFile(path, (how) => new SessionIndex(path, how), options);
}

export function closeIndex(path: string): void {
  shared.get(path)?.close();
  shared.delete(path);
}

/** Lends this thread's connection. That a damaged index was replaced is said on stderr. */
export function withIndex<Result>(path: string, use: (index: SessionIndex) => Result): Result {
  const file = shared.get(path) ?? indexFile(path, { onReplaced: console.error });
  shared.set(path, file);
  return file.use(use);
}

/** Opens the index first, so that one from a newer Plimsoll is refused and not deleted. */
export function deleteIndex(path: string): void {
  withIndex(path, () => {});
  closeIndex(path);
  deleteCacheDatabase(path);
}
