import { closeSync, openSync, readSync } from "node:fs";

const CHUNK_BYTES = 1 << 20;

/** Whether a file of any size has any of these texts in it. One that is gone has none. */
export function fileHolds(path: string, texts: readonly string[]): boolean {
  const needles = texts.map((text) => Buffer.from(text));
  const overlap = needles.reduce((longest, { length }) => Math.max(longest, length), 0);
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES + overlap);
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    for (let position = 0; ; position += CHUNK_BYTES) {
      const filled = chunk.subarray(0, readSync(file, chunk, 0, chunk.length, position));
      if (needles.some((needle) => filled.includes(needle))) return true;
      if (filled.length < chunk.length) return false;
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return false;
    throw error;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Each text as it is, and as it stands inside a JSON string. */
export function spellings(texts: readonly string[]): string[] {
  return [...new Set(texts.flatMap((text) => [text, JSON.stringify(text).slice(1, -1)]))];
}
