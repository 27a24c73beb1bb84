import { win32 } from "node:path";
import { toolCallsOf } from "@plimsoll/core/history/message";
import { sum } from "@plimsoll/core/usage/apportion";
import type { SizedPiece } from "@plimsoll/core/usage/piece";
import { totalOf } from "@plimsoll/core/usage/tokens-by-kind";
import { projectFolder } from "@plimsoll/core/working-set/file-event";
import { eventsOf } from "@plimsoll/core/working-set/tool-events";
import { oneLine } from "@plimsoll/pi/session/one-line";
import { pathOfCall } from "@plimsoll/pi/session/tool-arguments";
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

/** Lines of one file that a tool's result shows. */
interface Read {
  path: string;
  lines: Lines;
}

const READING_TOOL = /^(?:read|bash)$/i;

const readsByResult = new WeakMap<EntryRecord, Read | null>();

/** The most wasteful first. */
export function repeatedFiles(session: OpenSession, pieces: readonly SizedPiece<RequestPiece>[]): RepeatedFile[] {
  const reads = pieces.flatMap(({ piece: { part }, byKind }) => {
    const read = part && !part.edit ? readIn(session, part.entry) : null;
    return part && read ? [{ ...read, entryId: part.entry.id, tokens: totalOf(byKind) }] : [];
  });
  const files: RepeatedFile[] = [];
  for (const [path, ofFile] of Map.groupBy(reads, (read) => read.path)) {
    const { copies, repeatedShare } = overlapOf(ofFile.map(({ lines }) => lines));
    const repeatedTokens = Math.round(repeatedShare * sum(ofFile.map(({ tokens }) => tokens)));
    if (copies > 1) files.push({ path, copies, entryIds: ofFile.map(({ entryId }) => entryId), repeatedTokens });
  }
  return files.sort((a, b) => b.repeatedTokens - a.repeatedTokens);
}

/** `twice`, or `up to 4 times` where some of the reads are of other lines. */
export function timesHeld({ copies, entryIds }: RepeatedFile): string {
  if (copies === 2) return "twice";
  return `${copies < entryIds.length ? "up to " : ""}${copies} times`;
}

function readIn(session: OpenSession, record: EntryRecord): Read | null {
  if (!record.toolResult || !READING_TOOL.test(record.toolResult.name)) return null;
  if (!readsByResult.has(record)) readsByResult.set(record, loadRead(session, record));
  return readsByResult.get(record) ?? null;
}

function loadRead(session: OpenSession, record: EntryRecord): Read | null {
  const origin = record.toolResult?.call;
  const caller = origin && session.tree.get(origin.entryId);
  if (!caller) return null;
  const [result, reply] = session.load([record, caller]).map(({ message }) => message);
  const given = reply && toolCallsOf(reply)[origin.index];
  if (!given || reply.role !== "assistant" || result?.role !== "toolResult") return null;
  // Forks spell the tool's name and its path in their own ways.
  const call = { ...given, name: given.name.toLowerCase(), arguments: { ...given.arguments, path: pathOfCall(given) } };
  const exchange = { reply: { ...reply, content: [call] }, replyAt: 0, call, block: 0, result, resultAt: 1 };
  for (const event of eventsOf(exchange, projectFolder(session.read.header?.cwd ?? ""))) {
    if (event.kind !== "read" || event.passage.start === undefined) continue;
    const { start, lines } = event.passage;
    return { path: event.path.key, lines: [start, start + lines.length] };
  }
  return null;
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
