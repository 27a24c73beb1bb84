import { basename } from "node:path";
import { type MemoryRecord, stateOf } from "@plimsoll/core/memory/record";
import { counted } from "@plimsoll/core/usage/figures";
import { oneLine } from "@plimsoll/pi/session/one-line";
import type { Held, Holdings } from "./holdings.ts";
import {
  LISTED_KINDS,
  type MemoryFilter,
  type MemoryRow,
  type MemoryStatus,
  type MemoryView,
  type Standing,
} from "./memory-views.ts";

const OPENING_CHARACTERS = 160;
const CURRENT: readonly Standing[] = ["active", "open", "proposed", "pending", "stable", "candidate", "disputed"];

function standingOf(record: MemoryRecord, now: number): Standing {
  const state = stateOf(record, now);
  return state === "active" && record.content.kind === "trait" ? record.content.stage : state;
}

function isCurrent(record: MemoryRecord, now: number): boolean {
  return CURRENT.includes(standingOf(record, now));
}

export function memoryStatus(holdings: Holdings, now: number): MemoryStatus {
  const { held, state, sessions, journals } = holdings;
  const none = (): { current: number; ended: number } => ({ current: 0, ended: 0 });
  const counts = { pin: none(), fact: none(), agreement: none(), trait: none() };
  for (const { record } of held.values()) {
    const { kind } = record.content;
    if (kind in counts) counts[kind as keyof typeof counts][isCurrent(record, now) ? "current" : "ended"]++;
  }
  const unread = [
    ...journals.all.map((file) => ({
      path: file.path,
      skipped: file.read().lines.filter(({ event }) => !event).length,
    })),
    ...sessions,
  ].filter(({ skipped }) => skipped > 0);
  return {
    answer: answerOf(counts),
    counts,
    removed: state.removed.size,
    sessions: sessions.filter(({ events }) => events.length > 0).length,
    journals: journals.all.map(({ path }) => path),
    notices: [
      ...(journals.settings.memory.enabled ? [] : ["memory.enabled is off, so none of this reaches a model."]),
      ...(journals.refusal ? [journals.refusal] : []),
      ...unread.map(
        ({ path, skipped }) => `${path}: skipped ${counted(skipped, "change")}, damaged or from a later Plimsoll.`,
      ),
    ],
  };
}

function answerOf(counts: MemoryStatus["counts"]): string {
  const parts = LISTED_KINDS.flatMap((kind) => (counts[kind].current > 0 ? counted(counts[kind].current, kind) : []));
  const ended = LISTED_KINDS.reduce((sum, kind) => sum + counts[kind].ended, 0);
  const past = ended > 0 ? ` ${counted(ended, "other has", "others have")} ended.` : "";
  if (parts.length === 0)
    return ended > 0
      ? `Nothing is in force: ${counted(ended, "record has", "records have")} ended.`
      : "Nothing is remembered yet.";
  return `Plimsoll remembers ${new Intl.ListFormat("en-GB").format(parts)}.${past}`;
}

/** Last changed first, with their whole text. */
export function memoryRows({ held }: Holdings, { kind, show, query = "" }: MemoryFilter, now: number): MemoryRow[] {
  const kinds: readonly string[] = kind ? [kind] : LISTED_KINDS;
  const words = searchable(query).split(/\s+/).filter(Boolean);
  return [...held.values()]
    .filter(({ record }) => kinds.includes(record.content.kind) && (show === "all" || isCurrent(record, now)))
    .filter(({ record }) => words.length === 0 || hasAll(record, words))
    .map((each) => rowOf(each, now))
    .sort((a, b) => b.changedAt - a.changedAt || (a.key < b.key ? -1 : 1));
}

export function memoryView(holdings: Holdings, filter: MemoryFilter, now: number): MemoryView {
  const rows = memoryRows(holdings, filter, now).map((row) => ({
    ...row,
    text: oneLine(row.text, OPENING_CHARACTERS),
  }));
  return { ...memoryStatus(holdings, now), rows };
}

function searchable(text: string): string {
  return text.normalize().toLowerCase();
}

function hasAll({ id, scope, revisions }: MemoryRecord, words: readonly string[]): boolean {
  const said = revisions.flatMap(({ content }) =>
    content.kind === "fact" ? [content.text, content.title, content.key, content.detail, content.tags] : content.text,
  );
  const text = searchable([id, scope.kind === "project" ? scope.path : "", ...said].join(" "));
  return words.every((word) => text.includes(word));
}

export function rowOf(held: Held, now: number): MemoryRow {
  const { key, record } = held;
  const { id, content, revisions, changedAt } = record;
  const [state, where] = [standingOf(record, now), whereOf(held)];
  return { key, id, kind: content.kind, state, text: content.text, where, revisions: revisions.length, changedAt };
}

function whereOf({ record: { scope }, sessionIds, individual }: Held): string {
  if (scope.kind === "project") return `Project ${basename(scope.path)}`;
  if (scope.kind === "individual") return individual ? `Individual “${individual}”` : "Everywhere";
  const sessions = sessionIds.length === 1 ? "one session" : counted(sessionIds.length, "session");
  return scope.kind === "branch" ? `A branch of ${sessions}` : `In ${sessions}`;
}
