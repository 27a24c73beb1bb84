import { existsSync } from "node:fs";
import { setImmediate as pause } from "node:timers/promises";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Change, eventSchema, type MemoryEvent } from "@plimsoll/core/memory/event";
import { FactIndex } from "@plimsoll/core/memory/fact-index";
import { appliesAt, isMeantFor, type Lineage, type Place } from "@plimsoll/core/memory/place";
import { isInForce, isKind, type MemoryRecord } from "@plimsoll/core/memory/record";
import { type MemoryState, reduce } from "@plimsoll/core/memory/reducer";
import { stamp } from "@plimsoll/core/memory/stamp";
import { storedWordsIn } from "@plimsoll/core/memory/words";
import { MemoryJournal, sharedJournalPath } from "@plimsoll/engine/memory/memory-journal";
import { STAMPER } from "@plimsoll/engine/memory/stamper";
import { toEntry } from "../../session/entry.ts";
import { asTime } from "../../session/fields.ts";
import { legibleHeader, lineageOf, MEMORY_ENTRY, projectOf, SessionMemory } from "../../session/memory-entries.ts";
import { ProjectSessions, type Sibling } from "../../session/project-sessions.ts";
import { readSession } from "../../session/read-session.ts";
import type { LiveSession } from "../live-session.ts";
import { isTrusted } from "../project/trust.ts";

interface Reading {
  /** What it was made from, to compare by identity. */
  inputs: unknown[];
  events: MemoryEvent[];
  state: MemoryState;
  /** The pins and agreements, which every call looks at. */
  standing: MemoryRecord[];
}

const NONE: readonly MemoryEvent[] = [];
const NO_READING: Reading = { inputs: [], events: [], state: reduce([]), standing: [] };

/** All that a live session can read of what the user has stored, and the way that it stores more. */
export class LiveMemory {
  /** The journal of the session's individual, while there is one. New facts then go there by default. */
  readonly individual = (): MemoryJournal | undefined => this.#session.persona.current()?.individual.memory;
  siblings: readonly Sibling[] = [];
  readonly shared: MemoryJournal;
  readonly project: string;
  readonly #session: LiveSession;
  readonly #pi: ExtensionAPI;
  readonly #index = new FactIndex();
  readonly #projectSessions: ProjectSessions;
  readonly #paths = new Map<string, boolean>();
  #own: MemoryEvent[] | undefined;
  #lineage: Lineage | undefined;
  #reading: Reading | undefined;
  #isTrusted: boolean | undefined;

  readonly #place: Place = {
    isOnBranch: (entryId) => this.#session.adapter.history().hasEntry(entryId),
    isProject: (path) => {
      if (!this.#paths.has(path)) this.#paths.set(path, projectOf(path) === this.project);
      return this.#paths.get(path) === true && this.isTrusted;
    },
  };

  constructor(session: LiveSession, pi: ExtensionAPI) {
    [this.#session, this.#pi] = [session, pi];
    this.shared = new MemoryJournal(sharedJournalPath(session.agentDir));
    this.project = projectOf(session.adapter.workingDirectory);
    this.#projectSessions = new ProjectSessions(this.project);
  }

  get sessionId(): string {
    return this.#sessions.getSessionId();
  }

  get isTrusted(): boolean {
    this.#isTrusted ??= isTrusted(this.#pi, this.#session.adapter.context, this.#session.agentDir, this.project);
    return this.#isTrusted;
  }

  /** Whether Pi is to save this session, and has not yet. */
  get isUnsaved(): boolean {
    const file = this.#sessions.getSessionFile();
    return file !== undefined && !existsSync(file);
  }

  state(): MemoryState {
    return this.#read().state;
  }

  stateAt(time: number): MemoryState {
    return reduce(this.#read().events, time);
  }

  index(): FactIndex {
    return this.#index.follow(this.state());
  }

  words(eventId: string, field: string): string | undefined {
    return storedWordsIn(this.state(), eventId, field);
  }

  applies({ scope }: MemoryRecord): boolean {
    return appliesAt(scope, this.#place);
  }

  holds(record: MemoryRecord, now: number = Date.now()): boolean {
    return isInForce(record, now) && this.applies(record);
  }

  /** Those whose scope covers this branch, whatever their state. */
  records(): MemoryRecord[] {
    return [...this.state().records.values()].filter((record) => this.applies(record));
  }

  /** The same, of pins and agreements. */
  standing(): MemoryRecord[] {
    return this.#read().standing.filter((record) => this.applies(record));
  }

  /** Looks at the project's trust and its other sessions again. Calls in between use what it found. */
  async refresh(): Promise<void> {
    this.#isTrusted = undefined;
    const { crossSession, maxProjectSessions } = this.#session.settings().memory;
    const folder = crossSession && this.isTrusted ? this.#sessions.getSessionDir() : "";
    const found: Sibling[] = [];
    for (const sibling of folder ? this.#projectSessions.siblings(folder, this.sessionId, maxProjectSessions) : []) {
      found.push(sibling);
      if (!this.siblings.includes(sibling)) await pause();
    }
    if (!areSame(found, this.siblings)) this.siblings = found;
    const { excludedSources } = this.state();
    for (const { path, sessionId, problem } of found) {
      if (problem && !excludedSources.has(sessionId))
        this.#session.tellOnce(`Project memory leaves out ${path}: ${problem}.`);
    }
  }

  /** Pi copies one path into a fork. The parent's pins and memories on other paths, or further on, come along too. */
  inherit(): void {
    const parent = this.#sessions.getHeader()?.parentSession;
    if (!parent || !legibleHeader(parent)) return;
    const theirs = new SessionMemory(undefined);
    readSession(parent, (entry) => theirs.add(entry));
    const known = new Set(this.#ownEvents().map(({ id }) => id));
    const { removed } = reduce(this.shared.read().events);
    const missing = theirs.events.filter(({ id, target }) => !known.has(id) && !removed.has(target));
    if (missing.length > 0) this.#append(missing);
  }

  /** Stores changes to one record where that record lives. It throws unless they are stored. */
  commit(changes: readonly [Change, ...Change[]]): void {
    // While this throws no record is sent, so none is acknowledged.
    this.shared.read();
    const [first] = changes;
    const scope = first.op === "add" ? first.scope : this.state().records.get(first.target)?.scope;
    const isAddedIn = (events: readonly MemoryEvent[]): boolean =>
      events.some(({ op, target }) => op === "add" && target === first.target);
    const individual = this.individual();
    const isOwn = first.op === "add" || isAddedIn(this.#ownEvents());
    const isLocal = scope?.kind === "session" || scope?.kind === "branch";
    // Pi writes a session's file only once it has a conversation, and a record must outlast one that never does.
    const isSafe = this.#sessions.getSessionFile() ? !this.isUnsaved : isLocal;
    if (individual && (first.op === "add" ? scope?.kind === "individual" : isAddedIn(individual.read().events))) {
      individual.commit(changes, this.#read().events);
    } else if (isOwn && isSafe) this.#append(stamp(changes, this.state(), STAMPER));
    else {
      const address = isLocal && { session: this.sessionId, project: isOwn ? this.project : undefined };
      const events = this.shared.commit(
        changes.map((change) => ({ ...change, ...address })),
        this.#read().events,
      );
      // The session has its own too, so that they go wherever its file is copied.
      if (isOwn && isLocal) this.#append(events.map(({ session: _, project: __, ...event }) => event));
    }
  }

  get #sessions(): ExtensionContext["sessionManager"] {
    return this.#session.adapter.context.sessionManager;
  }

  #append(events: readonly MemoryEvent[]): void {
    const own = this.#ownEvents();
    const checked = events.map((event) => eventSchema.parse(event));
    this.#pi.appendEntry(MEMORY_ENTRY, { events: checked });
    this.#own = [...own, ...checked];
  }

  /** Nobody else adds to a running session's, so its entries are read once. */
  #ownEvents(): MemoryEvent[] {
    if (this.#own) return this.#own;
    const memory = new SessionMemory(this.sessionId);
    for (const entry of this.#sessions.getEntries()) if (entry.type === "custom") memory.add(toEntry(entry));
    for (const { entryId, cause } of memory.skipped.slice(0, 3)) {
      const why = cause === "newer" ? "a later version of Plimsoll wrote it" : "it is malformed";
      this.#session.tellOnce(`The pin or memory in entry ${entryId} is left out, because ${why}.`);
    }
    this.#own = memory.events;
    return this.#own;
  }

  /** Undefined if it cannot be read, which costs records and no call. */
  #eventsIn(journal: MemoryJournal | undefined): readonly MemoryEvent[] | undefined {
    try {
      if (!journal) return NONE;
      const { lines, events } = journal.read();
      const lost = lines.length - events.length;
      if (lost > 0)
        this.#session.tellOnce(`${journal.path} has lines that cannot be read (${lost}). The rest is used.`);
      return events;
    } catch (error) {
      this.#session.fault(`Pins and memories are left out: ${(error as Error).message}`);
      return undefined;
    }
  }

  #read(): Reading {
    const { crossSession } = this.#session.settings().memory;
    const [own, shared, individual = NONE] = [
      this.#ownEvents(),
      this.#eventsIn(this.shared),
      this.#eventsIn(this.individual()),
    ];
    // It holds the removals and exclusions, so without it any record might be one that must not be sent.
    if (!shared) return NO_READING;
    const inputs = [own, shared, individual, this.siblings, crossSession];
    if (this.#reading && areSame(inputs, this.#reading.inputs)) return this.#reading;
    const { excludedSources } = reduce(shared.filter(({ op }) => op === "source"));
    const lends = (sessionId: string | undefined): boolean => crossSession && !excludedSources.has(sessionId ?? "");
    // A fork repeats its parent's events, and a journal holds those of sessions that Pi had not yet saved.
    const isWithheld = (event: MemoryEvent): boolean => {
      const [source] = event.op === "add" && event.scope.kind === "project" ? event.sources : [];
      const isOfSession = source?.via === "command" || source?.via === "tool";
      return isOfSession && !this.#lineageOf().has(source.sessionId ?? "") && !lends(source.sessionId);
    };
    const lent = this.siblings.flatMap(({ sessionId, events }) => (lends(sessionId) ? events : []));
    const meant = [...shared, ...individual].filter(
      (event) => (event.project ?? this.project) === this.project && isMeantFor(event, this.#lineageOf()),
    );
    const events = [...own, ...[...lent, ...meant].filter((event) => !isWithheld(event))];
    const state = reduce(events);
    const standing = [...state.records.values()].filter(
      (record) => isKind(record, "pin") || isKind(record, "agreement"),
    );
    this.#reading = { inputs, events, state, standing };
    return this.#reading;
  }

  #lineageOf(): Lineage {
    if (this.#lineage) return this.#lineage;
    const { timestamp, parentSession = null } = this.#sessions.getHeader() ?? {};
    this.#lineage = lineageOf({ id: this.sessionId, time: asTime(timestamp), parentSession });
    return this.#lineage;
  }
}

function areSame(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((item, at) => item === b[at]);
}
