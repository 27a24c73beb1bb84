/** Exact removal: a record's words leave every file of ours, and a tombstone keeps it from coming back. */

import { rmSync } from "node:fs";
import type { MemoryEvent } from "@plimsoll/core/memory/event";
import { reduce } from "@plimsoll/core/memory/reducer";
import { stamp } from "@plimsoll/core/memory/stamp";
import type { JournalLine, MemoryJournal } from "@plimsoll/engine/memory/memory-journal";
import { STAMPER } from "@plimsoll/engine/memory/stamper";
import { listIndividuals } from "@plimsoll/engine/persona/individual";
import { RootRefusal } from "@plimsoll/engine/persona/root";
import { fileHolds, spellings } from "@plimsoll/engine/removal/file-search";
import { ownFilesHolding } from "@plimsoll/engine/removal/own-files";
import { withhold } from "@plimsoll/engine/removal/withheld-entries";
import { cacheDatabasePath } from "@plimsoll/engine/storage/cache-location";
import { holdingsOf } from "./holdings.ts";
import { type MemoryHome, personaPlace } from "./journals.ts";
import type { Removal } from "./memory-views.ts";
import { sessionTraces } from "./session-traces.ts";

/** Fewer characters than this stand in most files by chance. Such a record is traced by its id and sources alone. */
const SHORTEST_TRACED = 8;

/** Without `apply` nothing is changed. A removal that was cut short is finished by running it again. */
export function removeRecords(home: MemoryHome, keys: readonly string[], apply: boolean): Removal {
  const { held, journals: inUse, sessions, state } = holdingsOf(home);
  const ids = new Set(keys.map((key) => held.get(key)?.record.id ?? key));
  const roots = new Set([inUse.root, personaPlace({ ...home, root: undefined }).root]);
  // The shared journal is last: its tombstone hides the record, and so must mean that the rest is done.
  const journals = [...[...roots].flatMap(journalsIn), inUse.shared];
  const events = [...journals.map((journal) => journal.read()), ...sessions].flatMap((each) => each.events);
  const doomed = events.filter(({ op, target }) => op !== "remove" && ids.has(target));
  const { records } = reduce(doomed);
  const unknown = [...ids].find((id) => !records.has(id) && !state.removed.has(id));
  if (unknown !== undefined) throw new RangeError(`There is no record ${unknown}. Nothing was removed.`);

  const words = [...new Set(doomed.flatMap(wordsOf))].filter(({ length }) => length >= SHORTEST_TRACED);
  const sources = doomed.flatMap((event) => ("sources" in event ? event.sources : []));
  const traces = sessionTraces(home.paths, { ids: [...ids], words, sources });
  const marks = [...ids].map((id) => JSON.stringify(id));
  const touched = journals.filter(
    ({ path }) => path === inUse.shared.path || [path, `${path}.draft`].some((file) => fileHolds(file, marks)),
  );
  // Listed before the cache goes, so that no process can index those entries again in between.
  if (apply)
    withhold(
      cacheDatabasePath(home.agentDir),
      traces.flatMap(({ entries }) => entries),
    );
  const files = ownFilesHolding(home.agentDir, words);
  if (apply) {
    for (const path of [...files.cached, ...files.plans]) rmSync(path, { force: true, maxRetries: 3 });
    for (const journal of touched) purge(journal, ids, [...marks, ...spellings(words)]);
  }

  const others = events.flatMap((event) => {
    const text = ids.has(event.target) ? undefined : wordsOf(event).find((each) => words.some((w) => each.includes(w)));
    return text === undefined || state.removed.has(event.target) ? [] : [[event.target, text] as const];
  });
  return {
    applied: apply,
    records: [...records.values()].map(({ id, content: { kind, text }, revisions }) => {
      return { id, kind, text, revisions: revisions.length };
    }),
    journals: touched.map(({ path }) => path),
    cached: files.cached,
    plans: files.plans,
    sessions: traces.map(({ session }) => session),
    otherRecords: [...new Map(others)].map(([id, text]) => ({ id, text })),
    otherFiles: files.others.filter((file) => !journals.some(({ path }) => file === path || file === `${path}.draft`)),
  };
}

function journalsIn(root: string): MemoryJournal[] {
  try {
    return listIndividuals(root).flatMap(({ memory, growth }) => [memory, growth]);
  } catch (error) {
    // An unmigrated root has no journal of ours. Any other fault may hide one.
    if (error instanceof RootRefusal && error.code === "LEGACY_MIGRATION_REQUIRED") return [];
    throw error;
  }
}

function wordsOf(event: MemoryEvent): string[] {
  if (!("content" in event)) return [];
  const { content, sources } = event;
  const detail = content.kind === "fact" ? content.detail : undefined;
  return [content.text, detail, ...sources.map(({ quote }) => quote)].filter((text) => text !== undefined);
}

/** A torn line is no event, but may hold part of one, so it goes if it names the record or has its words. */
function purge(journal: MemoryJournal, ids: ReadonlySet<string>, needles: readonly string[]): void {
  const stays = ({ text, event }: JournalLine): boolean =>
    event ? event.op === "remove" || !ids.has(event.target) : !needles.some((needle) => text.includes(needle));
  journal.rewrite(({ lines, events }) => {
    const state = reduce(events);
    const unmarked = [...ids].filter((id) => !state.removed.has(id));
    const tombstones = unmarked.map((target) => ({ op: "remove" as const, target }));
    return [...lines.filter(stays), ...stamp(tombstones, state, STAMPER)];
  });
}
