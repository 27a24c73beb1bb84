import { billedPromptTokens, promptTokens } from "@plimsoll/core/history/message";
import { parseJson } from "@plimsoll/core/history/parse-json";
import { emptySummary } from "@plimsoll/engine/index/indexer";
import type { EntryPlace, Listing, SessionFormat, SessionSummary } from "@plimsoll/engine/index/records";
import { fingerprintOf, type Spend } from "@plimsoll/engine/index/spend";
import type { IsWithheld } from "@plimsoll/engine/removal/withheld-entries";
import { type Cursor, changeSince } from "./cursor.ts";
import type { Entry } from "./entry.ts";
import { entryText } from "./entry-text.ts";
import { NO_MODEL } from "./messages.ts";
import { loadEntries, readSession } from "./read-session.ts";
import { spendOf } from "./spend.ts";
import { openingAfter } from "./title.ts";

const CURVE_POINTS = 32;

/** Raise it when a stored cursor changes its shape or meaning. Each file is then read whole when it next grows. */
const PROGRESS_VERSION = 1;

interface Progress {
  version: number;
  reader?: Cursor;
  /** The model in use, which pays for summaries and tools' own calls. */
  model: string;
}

/** Each point is the peak of its stretch of calls. */
function curveOf(sizes: number[]): number[] {
  const curve = new Array<number>(Math.min(sizes.length, CURVE_POINTS)).fill(0);
  for (const [index, size] of sizes.entries()) {
    const point = Math.floor((index * curve.length) / sizes.length);
    curve[point] = Math.max(curve[point] ?? 0, size);
  }
  return curve;
}

function positionIn(names: string[], name: string): number {
  const position = names.indexOf(name);
  return position >= 0 ? position : names.push(name) - 1;
}

function take(entry: Entry, summary: SessionSummary, spend: Spend[], progress: Progress): void {
  summary.startedAt ||= entry.time;
  summary.updatedAt = Math.max(summary.updatedAt, entry.time);
  if (entry.type === "model_change") progress.model = entry.model;
  const { message } = entry;
  const paid = spendOf(entry);
  if (!paid) return;
  const { usage } = paid;
  const isCall = message?.role === "assistant";
  if (isCall) summary.calls++;
  if (isCall && message.model !== NO_MODEL) {
    progress.model = message.model;
    positionIn(summary.models, message.model);
  }
  summary.cost += usage.cost.total;
  spend.push({
    fingerprint: fingerprintOf(entry.id, entry.time, promptTokens(usage) + usage.output),
    time: entry.time,
    model: positionIn(summary.spendModels, paid.model ?? progress.model),
    calls: isCall ? 1 : 0,
    cost: usage.cost.total,
    promptTokens: billedPromptTokens(usage),
    cacheReadTokens: usage.cacheRead,
    outputTokens: usage.output,
  });
}

function list(
  path: string,
  before: Listing | null,
  isWithheld?: IsWithheld,
): { listing: Listing; added: EntryPlace[] } {
  const summary = before ? structuredClone(before.summary) : emptySummary();
  const spend = [...(before?.spend ?? [])];
  const progress: Progress = before ? JSON.parse(before.cursor) : { version: PROGRESS_VERSION, model: "unknown" };
  const added: EntryPlace[] = [];
  const { header, title, problems, cursor } = readSession(
    path,
    (entry, { offset, length }) => {
      added.push({ id: entry.id, offset, length });
      take(entry, summary, spend, progress);
      if (isWithheld?.({ id: entry.id, length })) return;
      if (entry.type === "session_info") summary.name = entry.name;
      summary.opening = openingAfter(summary.opening, entry.message);
    },
    progress.reader,
  );
  const curve = curveOf(spend.filter((paid) => paid.calls && paid.promptTokens).map((paid) => paid.promptTokens));
  const startedAt = header?.time || summary.startedAt;
  const whole: SessionSummary = {
    ...summary,
    id: header?.id ?? "",
    cwd: header?.cwd ?? "",
    parentPath: header?.parentSession ?? null,
    name: summary.name || title,
    startedAt,
    updatedAt: Math.max(summary.updatedAt, startedAt),
    curve,
    peakTokens: Math.max(0, ...curve),
    problems,
  };
  return { listing: { summary: whole, spend, cursor: JSON.stringify({ ...progress, reader: cursor }) }, added };
}

/** Pi's session files, as the engine's indexer reads them. */
export const piFormat: SessionFormat = {
  list,
  canResume(path, { cursor }): boolean {
    const { version, reader } = (parseJson(cursor) ?? {}) as Partial<Progress>;
    return version === PROGRESS_VERSION && reader !== undefined && changeSince(path, reader) !== "rewritten";
  },
  textsAt: (path, places) => loadEntries(path, places).map((entry) => entry && entryText(entry)),
};
