import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";

export interface FileStamp {
  bytes: number;
  /** Differs once the file has changed. */
  stamp: string;
}

/** Above this mean length of a line, a file is minified or is data. */
const LONGEST_MEAN_LINE = 1000;

/** Undefined unless it is a plain file that no symbolic link leads to. `root` is a real path. */
export function stampOfFile(root: string, path: string): FileStamp | undefined {
  const file = join(root, path);
  try {
    const stats = lstatSync(file);
    if (!stats.isFile() || realpathSync.native(dirname(file)) !== dirname(file)) return undefined;
    return { bytes: stats.size, stamp: `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` };
  } catch {
    return undefined;
  }
}

/** Undefined if it cannot be read, or is not UTF-8 text in lines. */
export function linesOfFile(root: string, path: string): string[] | undefined {
  let bytes: Buffer;
  try {
    bytes = readFileSync(join(root, path));
  } catch {
    return undefined;
  }
  if (bytes.includes(0) || !isUtf8(bytes)) return undefined;
  const text = new TextDecoder().decode(bytes);
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  return text.length > lines.length * LONGEST_MEAN_LINE ? undefined : lines;
}
