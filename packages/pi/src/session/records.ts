/** Finds the JSON records in a line, damaged or not. */

import { type Fields, isFields } from "./fields.ts";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN = 0x7b;
const CLOSE = 0x7d;

export function parseRecord(bytes: Buffer): Fields | null {
  try {
    // `trim` also takes off a byte order mark.
    const value: unknown = JSON.parse(bytes.toString().trim());
    return isFields(value) ? value : null;
  } catch {
    return null;
  }
}

export interface Salvage {
  /** In line order, with their byte ranges in the line. */
  records: { raw: Fields; start: number; end: number }[];
  /** The damaged bytes before them. */
  rest: Buffer;
}

/**
 * Recovers the whole records at the end of a line: a writer died in mid-record or before its line feed, and the next
 * appended. They are matched backwards, since the torn part may end inside a string.
 */
export function salvage(bytes: Buffer): Salvage {
  const records: Salvage["records"] = [];
  let end = bytes.length;
  for (;;) {
    let last = end - 1;
    while (last >= 0 && (bytes[last] as number) <= 0x20) last--;
    const start = bytes[last] === CLOSE ? openingBrace(bytes, last) : -1;
    const raw = start < 0 ? null : parseRecord(bytes.subarray(start, last + 1));
    // A torn record can end in a whole content block, which has a type but no timestamp.
    if (typeof raw?.type !== "string" || typeof raw.timestamp !== "string") break;
    records.push({ raw, start, end: last + 1 });
    end = start;
  }
  return { records: records.reverse(), rest: bytes.subarray(0, end) };
}

function openingBrace(bytes: Buffer, closing: number): number {
  let depth = 0;
  let inString = false;
  for (let at = closing; at >= 0; at--) {
    const byte = bytes[at];
    if (byte === QUOTE && !isEscaped(bytes, at)) inString = !inString;
    else if (inString) continue;
    else if (byte === CLOSE) depth++;
    else if (byte === OPEN && --depth === 0) return at;
  }
  return -1;
}

function isEscaped(bytes: Buffer, at: number): boolean {
  let first = at;
  while (bytes[first - 1] === BACKSLASH) first--;
  return (at - first) % 2 === 1;
}

/** The ids that can still be read at the start of a damaged record. */
export function legibleIds(bytes: Buffer): { id: string; parentId: string | null } | null {
  const match = /"id":"([^"]+)","parentId":(?:null|"([^"]+)")/.exec(bytes.toString("utf8", 0, 200));
  return match?.[1] ? { id: match[1], parentId: match[2] ?? null } : null;
}
