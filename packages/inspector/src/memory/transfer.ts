/** Export and import. An import only ever adds events that are missing, so it can be repeated or resumed. */

import type { MemoryEvent } from "@plimsoll/core/memory/event";
import { lentEvents } from "@plimsoll/core/memory/place";
import { reduce } from "@plimsoll/core/memory/reducer";
import { stringsIn } from "@plimsoll/core/privacy/strings";
import type { MemoryJournal } from "@plimsoll/engine/memory/memory-journal";
import { findIndividual, type Identity, openIndividual } from "@plimsoll/engine/persona/individual";
import { findSecrets } from "@plimsoll/engine/privacy/secret-scanner";
import type { ExportContents } from "@plimsoll/engine/transfer/export-file";
import { type Holdings, holdingsOf } from "./holdings.ts";
import type { MemoryHome } from "./journals.ts";
import type { Removal } from "./memory-views.ts";
import { removeRecords } from "./removal.ts";

export interface Import {
  applied: boolean;
  individual: { key: string; root: string; isNew: boolean } | null;
  /** Records that are new here; that are here, and gain changes; that are here as they are; that were removed here. */
  added: number;
  updated: number;
  unchanged: number;
  blocked: number;
  /** Records that are left out, as they hold a secret. `rule` is its kind. */
  refused: { id: string; rule: string }[];
  /** How many events are written. Reflections are events of no record. */
  events: number;
  /** The records here that had been removed where the export was made. */
  removal: Removal | null;
}

/** `persona` is the individual alone. `memory` has all else too, the records that sessions hold included. */
export function exportContents(home: MemoryHome, of: "memory" | "persona", now: number): ExportContents {
  const holdings = holdingsOf(home);
  const { individual, refusal, key, root } = holdings.journals;
  if (of === "persona" && !individual) throw new Error(refusal ?? `There is no individual ${key} in ${root}.`);
  const living = (events: readonly MemoryEvent[]): MemoryEvent[] =>
    events.filter(({ op, target }) => op === "remove" || !holdings.state.removed.has(target));
  return {
    exportedAt: now,
    shared: of === "memory" ? living(sharedEvents(holdings)) : [],
    individual: individual && {
      key,
      identity: individual.identity,
      memory: living(individual.memory.read().events),
      growth: living(individual.growth.read().events),
    },
  };
}

/** What a session keeps to itself is marked as meant for it, or a journal would give it to every session. */
function sharedEvents({ journals, sessions, state }: Holdings): MemoryEvent[] {
  const fromSessions = sessions.flatMap(({ id, events }) => {
    const lent = new Set(state.excludedSources.has(id) ? [] : lentEvents(events));
    return events.map((event) =>
      lent.has(event) && state.records.has(event.target) ? event : { ...event, session: id },
    );
  });
  return [...new Map([...journals.shared.read().events, ...fromSessions].map((each) => [slotOf(each), each])).values()];
}

function slotOf({ id, session }: MemoryEvent): string {
  return `${id} ${session ?? ""}`;
}

/** A migration names no identity: its records join whoever has the key, or somebody new. */
export interface Incoming {
  shared: readonly MemoryEvent[];
  individual?: { key: string; identity?: Identity; memory: readonly MemoryEvent[]; growth: readonly MemoryEvent[] };
}

export function importContents(home: MemoryHome, { shared, individual }: Incoming, apply: boolean): Import {
  const into = { ...home, individual: home.individual ?? individual?.key };
  const { journals, sessions } = holdingsOf(into);
  const { root, key } = journals;
  const resident = individual && findIndividual(root, key);
  if (resident && individual.identity && resident.identity.id !== individual.identity.id) {
    throw new Error(`The key ${key} belongs to somebody else in ${root}. Choose another with --individual.`);
  }
  const here = [...journals.all.map((journal) => journal.read()), ...sessions].flatMap(({ events }) => events);
  const incoming = [...shared, ...(individual?.memory ?? []), ...(individual?.growth ?? [])];
  const [before, theirs] = [reduce(here), reduce(incoming)];
  const present = new Set(here.map(({ id }) => id));
  const refused = secretsByRecord(incoming.filter(({ id, target }) => !present.has(id) && !before.removed.has(target)));
  const isWelcome = (id: string): boolean => !before.removed.has(id) && !refused.has(id);
  const missing = (events: readonly MemoryEvent[]): MemoryEvent[] =>
    events.filter(({ id, op, target }) => !present.has(id) && (op === "remove" || isWelcome(target)));

  const doomed = [...theirs.removed].filter((id) => before.records.has(id));
  const removal = doomed.length > 0 ? removeRecords(into, doomed, apply) : null;
  if (apply && individual) {
    const { memory, growth } = openIndividual(root, key, individual.identity);
    merge(memory, missing(individual.memory));
    merge(growth, missing(individual.growth));
  }
  if (apply) merge(journals.shared, missing(shared));

  const changed = new Set(missing(incoming).map(({ target }) => target));
  const counts = { added: 0, updated: 0, unchanged: 0, blocked: 0 };
  for (const id of theirs.records.keys()) {
    if (before.removed.has(id)) counts.blocked++;
    else if (!refused.has(id)) counts[before.records.has(id) ? (changed.has(id) ? "updated" : "unchanged") : "added"]++;
  }
  const named = individual ? { key, root, isNew: !resident } : null;
  return {
    applied: apply,
    individual: named,
    ...counts,
    refused: [...refused].map(([id, rule]) => ({ id, rule })),
    events: missing(incoming).length,
    removal,
  };
}

/** The kind of secret that each record holds in any of its words, past or present. No secret is stored by any way in. */
function secretsByRecord(events: readonly MemoryEvent[]): Map<string, string> {
  return new Map(
    events.flatMap((event) => {
      const [secret] = stringsIn(event).flatMap(findSecrets);
      return secret ? [[event.target, secret.rule]] : [];
    }),
  );
}

/** All or none, and checked again under the lock against what was written or removed meanwhile. */
function merge(journal: MemoryJournal, incoming: readonly MemoryEvent[]): void {
  if (incoming.length === 0) return;
  journal.rewrite(({ lines, events }) => {
    const [present, { removed }] = [new Set(events.map(slotOf)), reduce(events)];
    const isNew = (event: MemoryEvent): boolean =>
      !present.has(slotOf(event)) && (event.op === "remove" || !removed.has(event.target));
    return [...lines, ...incoming.filter(isNew)];
  });
}
