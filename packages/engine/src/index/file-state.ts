import { closeSync, openSync, readSync, statSync } from "node:fs";
import { crc32 } from "node:zlib";

/** A file as it was when indexed. */
export interface FileState {
  /** Differs after any write, even one that keeps the size and restores the modification time. */
  stamp: string;
  size: number;
  /** Of all `size` bytes. */
  checksum: number;
}

const chunk = Buffer.allocUnsafe(1 << 18);

/** Null when the file is gone or out of reach. */
export function stampOf(path: string): { stamp: string; size: number } | null {
  try {
    const { size, mtimeMs, ctimeMs, ino } = statSync(path);
    return { stamp: `${size} ${mtimeMs} ${ctimeMs} ${ino}`, size };
  } catch {
    return null;
  }
}

function checksumOf(file: number, start: number, end: number, seed: number): number {
  let checksum = seed;
  for (let position = start; position < end; ) {
    const length = readSync(file, chunk, 0, Math.min(chunk.length, end - position), position);
    if (length === 0) break;
    checksum = crc32(chunk.subarray(0, length), checksum);
    position += length;
  }
  return checksum;
}

/**
 * The file's state, and whether it has only grown since `before`. Take it before reading the file: a write that
 * comes in between then shows as a change next time.
 */
export function fileStateOf(path: string, before: FileState | undefined): { state: FileState; grown: boolean } {
  const file = openSync(path, "r");
  try {
    const { stamp, size } = stampOf(path) ?? { stamp: "", size: 0 };
    const shared = Math.min(before?.size ?? 0, size);
    const opening = checksumOf(file, 0, shared, 0);
    const state = { stamp, size, checksum: checksumOf(file, shared, size, opening) };
    return { state, grown: shared === before?.size && opening === before.checksum };
  } finally {
    closeSync(file);
  }
}
