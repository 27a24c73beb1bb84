import { win32 } from "node:path";
import { textOf, toolCallsOf } from "@plimsoll/core/history/message";
import { sum } from "@plimsoll/core/usage/apportion";
import type { SizedPiece } from "@plimsoll/core/usage/piece";
import { totalOf } from "@plimsoll/core/usage/tokens-by-kind";
import { asAmount } from "@plimsoll/pi/session/fields";
import { oneLine } from "@plimsoll/pi/session/one-line";
import type { OpenSession } from "./open-session.ts";
import type { EntryRecord } from "./open-session-records.ts";
import type { RequestPiece } from "./request-pieces.ts";

/** A file whose lines a request holds more than once. Reading it page by page is no repeat. */
export interface RepeatedFile {
  path: string;
  /** How many reads hold its most repeated line. */
  copies: number;
  entryIds: string[];
  /** The share of those reads that is lines which another holds too. */
  repeatedTokens: number;
}

/** `[start, end)` */
type Lines = readonly [number, number];

const linesByResult = new WeakMap<EntryRecord, Lines>();

/** The most wasteful first. */
export function repeatedFiles(session: OpenSession, pieces: readonly SizedPiece<RequestPiece>[]): RepeatedFile[] {
  const reads = pieces.flatMap(({ piece: { part }, byKind }) => {
    const result = part?.edit ? null : part?.entry.toolResult;
    const isRead = part && result?.name.toLowerCase() === "read" && !result.isError;
    return isRead && result.path ? [{ path: result.path, entry: part.entry, tokens: totalOf(byKind) }] : [];
  });
  const files: RepeatedFile[] = [];
  for (const [path, ofFile] of Map.groupBy(reads, (read) => read.path)) {
    if (ofFile.length < 2) continue;
    const { copies, repeatedShare } = overlapOf(ofFile.map(({ entry }) => linesOf(session, entry)));
    const repeatedTokens = Math.round(repeatedShare * sum(ofFile.map(({ tokens }) => tokens)));
    if (copies > 1) files.push({ path, copies, entryIds: ofFile.map(({ entry }) => entry.id), repeatedTokens });
  }
  return files.sort((a, b) => b.repeatedTokens - a.repeatedTokens);
}

function linesOf(session: OpenSession, record: EntryRecord): Lines {
  const known = linesByResult.get(record);
  if (known) return known;
  const origin = record.toolResult?.call;
  const caller = origin && session.tree.get(origin.entryId);
  const [result, reply] = session.load(caller ? [record, caller] : [record]).map(({ message }) => message);
  const values = reply && origin ? toolCallsOf(reply)[origin.index]?.arguments : undefined;
  const start = asAmount(values?.offset) || 1;
  // Pi ends a partial read with a note of its own, in brackets.
  const text = result ? textOf(result).replace(/\n\n\[[^\n]*\]$/, "") : "";
  const lines = [start, start + text.split("\n").length] as const;
  linesByResult.set(record, lines);
  return lines;
}

function overlapOf(ranges: readonly Lines[]): { copies: number; repeatedShare: number } {
  const edges = ranges.flatMap(([start, end]) => [
    { line: start, step: 1 },
    { line: end, step: -1 },
  ]);
  edges.sort((a, b) => a.line - b.line || a.step - b.step);
  let [depth, copies, distinct, from] = [0, 0, 0, 0];
  for (const { line, step } of edges) {
    if (depth > 0) distinct += line - from;
    from = line;
    depth += step;
    copies = Math.max(copies, depth);
  }
  return { copies, repeatedShare: 1 - distinct / Math.max(1, sum(ranges.map(([start, end]) => end - start))) };
}

export function fileName(path: string): string {
  return oneLine(win32.basename(path));
}
