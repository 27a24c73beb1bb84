/** Finds the JSON records in a line, damaged or not. */

import { type Fields, isFields } from "./fields.ts";
import { MAX_NESTING } from "./problems.ts";

const SPACE = 0x20;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN = 0x7b;
const CLOSE = 0x7d;

const LEFT_OUT = `[nested more than ${MAX_NESTING} deep]`;

/** `onCut` is called if a part of it was nested too deeply, and has been replaced by a note. */
export function parseRecord(bytes: Buffer, onCut?: () => void): Fields | null {
  try {
    // `trim` also takes off a byte order mark.
    const value: unknown = JSON.parse(bytes.toString().trim());
    if (!isFields(value)) return null;
    if (!isDeeperThan(value, MAX_NESTING)) return value;
    cutBelow(value, MAX_NESTING);
    onCut?.();
    return value;
  } catch {
    return null;
  }
}

/** This runs on every record, so it allocates nothing. */
function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) if (isDeeperThan(value[index], levels - 1)) return true;
  } else for (const key in value) if (isDeeperThan((value as Fields)[key], levels - 1)) return true;
  return false;
}

function cutBelow(value: Fields, levels: number): void {
  for (const [key, inner] of Object.entries(value)) {
    if (typeof inner !== "object" || inner === null) continue;
    if (levels === 1) value[key] = LEFT_OUT;
    else cutBelow(inner as Fields, levels - 1);
  }
}

export interface Salvaged {
  raw: Fields;
  /** The record's bytes in the line. */
  start: number;
  end: number;
}

/** A damaged line: whole records, the bytes that are none, and more whole records. */
export interface Salvage {
  before: Salvaged[];
  rest: Buffer;
  after: Salvaged[];
}

/**
 * Recovers the whole records of a line where a writer died in mid-record or before its line feed, and the next one
 * appended. Those after the tear are matched from the end, since the tear may be inside a string.
 */
export function salvage(bytes: Buffer): Salvage {
  const before: Salvaged[] = [];
  const after: Salvaged[] = [];
  let rest = { start: 0, end: bytes.length };
  for (let found = recordAtEdge(bytes, rest, -1); found; found = recordAtEdge(bytes, rest, -1)) {
    after.push(found);
    rest = { start: 0, end: found.start };
  }
  for (let found = recordAtEdge(bytes, rest, 1); found; found = recordAtEdge(bytes, rest, 1)) {
    before.push(found);
    rest = { start: found.end, end: rest.end };
  }
  return { before, rest: bytes.subarray(rest.start, rest.end), after: after.reverse() };
}

/** The record at the start of a range, or with a `step` of -1 at its end. */
function recordAtEdge(line: Buffer, range: { start: number; end: number }, step: 1 | -1): Salvaged | null {
  const bytes = line.subarray(range.start, range.end);
  let edge = step > 0 ? 0 : bytes.length - 1;
  while ((bytes[edge] ?? OPEN) <= SPACE) edge += step;
  const match = bytes[edge] === (step > 0 ? OPEN : CLOSE) ? matchingBrace(bytes, edge, step) : -1;
  if (match < 0) return null;
  const start = range.start + Math.min(edge, match);
  const end = range.start + Math.max(edge, match) + 1;
  const raw = parseRecord(line.subarray(start, end));
  // A torn record can end in a whole content block, which has a type but no timestamp.
  return typeof raw?.type === "string" && typeof raw.timestamp === "string" ? { raw, start, end } : null;
}

function matchingBrace(bytes: Buffer, from: number, step: 1 | -1): number {
  let depth = 0;
  let inString = false;
  for (let at = from; at >= 0 && at < bytes.length; at += step) {
    const byte = bytes[at];
    if (byte === QUOTE && !isEscaped(bytes, at)) inString = !inString;
    if (inString || (byte !== OPEN && byte !== CLOSE)) continue;
    depth += byte === OPEN ? 1 : -1;
    if (depth === 0) return at;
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
