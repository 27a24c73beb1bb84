import { readSync } from "node:fs";
import { MAX_LINE_BYTES } from "./problems.ts";

const LINE_FEED = 0x0a;
const CHUNK_BYTES = 256 * 1024;

export interface Line {
  /** Without the line feed, and valid only until the next line is taken. Null for a line past the limit. */
  bytes: Buffer | null;
  offset: number;
  length: number;
  /** False for a last line with no line feed. */
  ended: boolean;
}

/** One buffer serves file after file. A read that starts during another makes its own. */
let spare: Buffer | null = null;

/** The lines in `[from, to)` of a file, split on line feeds only: U+2028 is legal inside a JSON string. */
export function* linesOf(fd: number, from: number, to: number): Generator<Line> {
  const chunk = spare ?? Buffer.allocUnsafeSlow(CHUNK_BYTES);
  spare = null;
  try {
    let offset = from;
    while (offset < to) {
      const filled = chunk.subarray(0, readSync(fd, chunk, 0, Math.min(chunk.length, to - offset), offset));
      if (filled.length === 0) return;
      let start = 0;
      for (let end = filled.indexOf(LINE_FEED); end >= 0; end = filled.indexOf(LINE_FEED, start)) {
        yield { bytes: filled.subarray(start, end), offset: offset + start, length: end - start, ended: true };
        start = end + 1;
      }
      if (start > 0) offset += start;
      else {
        const line = longLine(fd, chunk, offset, to);
        yield line;
        offset += line.length + 1;
      }
    }
  } finally {
    spare = chunk;
  }
}

/** Finds the end of a line before reading it, so that one past the limit is never held in memory. */
function longLine(fd: number, chunk: Buffer, offset: number, to: number): Line {
  let length = 0;
  let ended = false;
  while (!ended) {
    const read = readSync(fd, chunk, 0, Math.min(chunk.length, to - offset - length), offset + length);
    if (read === 0) break;
    const end = chunk.subarray(0, read).indexOf(LINE_FEED);
    ended = end >= 0;
    length += ended ? end : read;
  }
  return { bytes: length > MAX_LINE_BYTES ? null : bytesAt(fd, offset, length), offset, length, ended };
}

/** Shorter than `length` where the file ends first. */
export function bytesAt(fd: number, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(fd, bytes, 0, length, offset));
}
