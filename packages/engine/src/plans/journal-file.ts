import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { parseJson } from "@plimsoll/core/history/parse-json";
import type { FoldRecord, JournalRecord } from "@plimsoll/core/planner/records";
import * as z from "zod";

const JOURNAL_FORMAT = "plimsoll-plans-v1";

/** What is used of a record unchecked. A layout's text is checked against its id when it is rendered. */
const usableRecord = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["fold", "addition"]), id: z.string(), after: z.string() }),
  z.object({
    type: z.literal("call"),
    after: z.string(),
    replyTime: z.number(),
    model: z.string(),
    layout: z.string().nullable(),
    budget: z.object({ window: z.number(), shares: z.object({}) }),
    estimatedTokens: z.number(),
    reportedTokens: z.number(),
    expectedFold: z.number(),
    account: z.record(z.enum(["spent", "baseline", "baselineTokens", "baselineDropped"]), z.number()),
  }),
]);

export function journalFolder(agentDir: string): string {
  return join(agentDir, "plimsoll", "data", "plans");
}

/** An id comes from a file that anyone may have written, so it is never used as a path as it is. */
export function journalPath(agentDir: string, sessionId: string): string {
  const name = sessionId.replace(/[^\w-]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
  return join(journalFolder(agentDir), `${name.slice(0, 200)}.jsonl`);
}

/** The records that can be read; none if there is no journal. A torn or damaged line is skipped. */
export function readJournal(path: string): JournalRecord[] {
  if (!statSync(path, { throwIfNoEntry: false })) return [];
  return readFileSync(path, "utf8")
    .split("\n")
    .flatMap((line) => {
      const stored = decode(line);
      if ("format" in stored && stored.format !== JOURNAL_FORMAT) {
        throw new Error(`${path} has the format ${stored.format}, which this version of Plimsoll cannot read.`);
      }
      return "type" in stored && usableRecord.safeParse(stored).success ? stored : [];
    });
}

/** Appends to one session's journal. Each write starts a new line, so a torn one never damages the next. */
export function appendToJournal(path: string, records: readonly JournalRecord[]): void {
  // A full disk can leave an empty file.
  const isNew = !statSync(path, { throwIfNoEntry: false })?.size;
  if (isNew) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const header = isNew ? JSON.stringify({ format: JOURNAL_FORMAT }) : "";
  appendFileSync(path, [header, ...records.map(encode)].join("\n"), { mode: 0o600 });
}

/** Keeps the journals written last, as far as they fit. The others' sessions still open, as if they had been unmanaged. */
export function pruneJournals(agentDir: string, maxBytes: number, keep: string): void {
  const folder = journalFolder(agentDir);
  if (!statSync(folder, { throwIfNoEntry: false })) return;
  const files = readdirSync(folder).flatMap((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    return stats?.isFile() ? { path: join(folder, name), size: stats.size, time: stats.mtimeMs } : [];
  });
  let bytes = 0;
  for (const { path, size } of files.sort(
    (a, b) => Number(b.path === keep) - Number(a.path === keep) || b.time - a.time,
  )) {
    if (bytes + size > maxBytes && path !== keep) rmSync(path, { force: true });
    else bytes += size;
  }
}

/** A fold lists a range for each of the user's messages, which makes it long and repetitive. */
function encode(record: JournalRecord): string {
  if (record.type !== "fold") return JSON.stringify(record);
  return JSON.stringify({ ...record, notes: deflateRawSync(JSON.stringify(record.notes)).toString("base64") });
}

function decode(line: string): JournalRecord | { format: string } {
  const stored = { ...(parseJson(line) as { type?: unknown; notes: string }) };
  if (stored.type !== "fold") return stored as object as JournalRecord;
  return {
    ...stored,
    // A resumed session renders only its last fold, so the others are never inflated.
    get notes(): FoldRecord["notes"] {
      return inflated(stored.notes);
    },
  } as FoldRecord;
}

/** Empty if it is damaged. That fold then fails its checksum, like any other damaged record, and can still be copied. */
function inflated(base64: string): FoldRecord["notes"] {
  try {
    return JSON.parse(inflateRawSync(Buffer.from(base64, "base64")).toString());
  } catch {
    return [[], []];
  }
}
