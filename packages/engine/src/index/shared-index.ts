import { statSync } from "node:fs";
import { deleteCacheDatabase, explained, isCorruption, type OpenOptions } from "../storage/cache-database.ts";
import { SessionIndex } from "./session-index.ts";

const connections = new Map<string, { index: SessionIndex; inode: bigint | undefined }>();

function inodeOf(path: string): bigint | undefined {
  return statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;
}

export function closeIndex(path: string): void {
  connections.get(path)?.index.close();
  connections.delete(path);
}

/**
 * Lends this thread's connection. The cache may be deleted at any time, so a connection to a file that is gone is
 * replaced. A file that proves corrupt is deleted before the error is thrown, and the next use starts afresh.
 */
export function withIndex<Result>(path: string, use: (index: SessionIndex) => Result, options?: OpenOptions): Result {
  if (connections.get(path)?.inode !== inodeOf(path)) closeIndex(path);
  let connection = connections.get(path);
  try {
    connection ??= { index: new SessionIndex(path, options), inode: inodeOf(path) };
    connections.set(path, connection);
    return use(connection.index);
  } catch (error) {
    if (isCorruption(error)) {
      closeIndex(path);
      if (inodeOf(path) === connection?.inode) deleteCacheDatabase(path);
    }
    throw explained(error, path);
  }
}

/** Opens the index first, so that one from a newer Plimsoll is refused and not deleted. */
export function deleteIndex(path: string): void {
  withIndex(path, () => {});
  closeIndex(path);
  deleteCacheDatabase(path);
}
