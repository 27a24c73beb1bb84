/** Every record, wherever its events are: in our journals, or in Pi's sessions. */

import { isMeantFor, lentEvents } from "@plimsoll/core/memory/place";
import type { MemoryRecord } from "@plimsoll/core/memory/record";
import { type MemoryState, reduce } from "@plimsoll/core/memory/reducer";
import type { MemoryJournal } from "@plimsoll/engine/memory/memory-journal";
import { type Journals, journalsOf, type MemoryHome } from "./journals.ts";
import { type SessionHolding, sessionHoldings } from "./session-holding.ts";

export interface Held {
  key: string;
  record: MemoryRecord;
  /** Where a change to it is written. */
  journal: MemoryJournal;
  /** The key of the individual whose own it is. */
  individual?: string;
  /** For a record of a session or branch: the sessions that have it in this state. */
  sessionIds: string[];
}

export interface Holdings {
  /** By key. */
  held: Map<string, Held>;
  /** Of all that belongs to no one session. */
  state: MemoryState;
  journals: Journals;
  sessions: SessionHolding[];
}

let last: (Pick<Holdings, "held" | "state"> & { inputs: unknown[] }) | undefined;

/** Events are reduced again only when some have changed. */
export function holdingsOf(home: MemoryHome): Holdings {
  const journals = journalsOf(home);
  const sessions = sessionHoldings(home.paths);
  const inputs = [...journals.all, ...journals.all.map((journal) => journal.read()), ...sessions];
  if (last?.inputs.length !== inputs.length || last.inputs.some((input, at) => input !== inputs[at])) {
    last = { inputs, ...gather(journals, sessions) };
  }
  return { held: last.held, state: last.state, journals, sessions };
}

function gather({ shared, all, key }: Journals, sessions: readonly SessionHolding[]): Pick<Holdings, "held" | "state"> {
  const own = all.filter((journal) => journal !== shared);
  const owners = new Map(own.flatMap((journal) => journal.read().events.map(({ target }) => [target, journal])));
  const state = reduce([
    ...sessions.flatMap(({ events }) => lentEvents(events)),
    ...all.flatMap((journal) => journal.read().events).filter(({ session }) => session === undefined),
  ]);
  const wide = [...state.records.values()].map((record): Held => {
    const owner = owners.get(record.id);
    return { key: record.id, record, journal: owner ?? shared, individual: owner && key, sessionIds: [] };
  });
  const narrow = heldInSessions(sessions, state, shared);
  return { held: new Map([...wide, ...narrow].map((each) => [each.key, each])), state };
}

/** A fork repeats its parent's records, and either may then change one. So each session is reduced by itself. */
function heldInSessions(sessions: readonly SessionHolding[], wide: MemoryState, journal: MemoryJournal): Held[] {
  const changes = journal.read().events.filter(({ target, session }) => session && !wide.records.has(target));
  // An import may bring the records of a session whose file is not here.
  const listed = new Set(sessions.map(({ id }) => id));
  const absent = [...new Set(changes.flatMap(({ op, session }) => (op === "add" && session ? session : [])))]
    .filter((id) => !listed.has(id))
    .map((id) => ({ id, lineage: new Map([[id, Number.POSITIVE_INFINITY]]), events: [] }));
  const versions = new Map<string, Held>();
  for (const { id, lineage, events } of [...sessions, ...absent]) {
    const { records } = reduce([...events, ...changes.filter((event) => isMeantFor(event, lineage))]);
    for (const record of records.values()) {
      if (wide.records.has(record.id) || wide.removed.has(record.id)) continue;
      const version = JSON.stringify([record.id, record.status, record.content, record.acceptedBy]);
      const held = versions.get(version) ?? { key: record.id, record, journal, sessionIds: [] };
      if (!held.sessionIds.includes(id)) held.sessionIds.push(id);
      if (record.changedAt > held.record.changedAt) held.record = record;
      versions.set(version, held);
    }
  }
  return [...Map.groupBy(versions.values(), ({ key }) => key).values()].flatMap((same) =>
    same.length === 1 ? same : same.map((held) => ({ ...held, key: `${held.key}@${held.sessionIds.toSorted()[0]}` })),
  );
}

export function heldBy({ held }: Holdings, key: string): Held {
  const found = held.get(key);
  if (found) return found;
  const versions = [...held.values()].filter(({ record }) => record.id === key).map((each) => each.key);
  if (versions.length > 0) throw new RangeError(`Forks differ about ${key}. Name one of: ${versions.join(", ")}.`);
  throw new RangeError(`There is no record ${key}.`);
}
