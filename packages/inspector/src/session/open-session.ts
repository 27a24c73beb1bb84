import type { Message, ToolResultMessage } from "@plimsoll/core/history/message";
import { type ContextPart, messageOfPart } from "@plimsoll/pi/session/context";
import { type Cursor, changeSince } from "@plimsoll/pi/session/cursor";
import type { Entry } from "@plimsoll/pi/session/entry";
import { loadEntries, type Place, readSession, type SessionRead } from "@plimsoll/pi/session/read-session";
import { openingAfter, titleOf } from "@plimsoll/pi/session/title";
import { SessionTree } from "@plimsoll/pi/session/tree";
import { type EntryRecord, recordOf, type ToolOutcome } from "./open-session-records.ts";

const MAX_OPEN_SESSIONS = 6;
/** Over all open sessions but the newest; about 130 MB of records. */
const MAX_OPEN_ENTRIES = 100_000;
/** How far up its branch a result's call is sought. Real results follow within a few dozen entries. */
const MAX_CALL_DISTANCE = 2000;

/** A session's light records. Bodies stay in the file until they are asked for. */
export class OpenSession {
  readonly path: string;
  readonly tree = new SessionTree<EntryRecord>();
  /** The assistant messages in file order: call N is `calls[N - 1]`. */
  readonly calls: EntryRecord[] = [];
  /** The header and problems. Replaced whenever the file grows, so it can key a `WeakMap` of derived results. */
  read: SessionRead;
  readonly #bodies: Map<string, Entry> | undefined;
  #name = "";
  #opening = "";

  /** `keepsBodies` is for work that reads every entry. */
  constructor(path: string, { keepsBodies = false } = {}) {
    this.#bodies = keepsBodies ? new Map() : undefined;
    this.path = path;
    this.read = this.#readOn();
  }

  /** The name that the user gave it, else the opening of its first request. */
  get title(): string {
    return titleOf(this.path, { name: this.#name || this.read.title, opening: this.#opening });
  }

  /** Reads what was appended. Returns false if the file was rewritten, and so must be opened again. */
  follow(): boolean {
    const change = changeSince(this.path, this.read.cursor);
    if (change === "appended") this.read = this.#readOn(this.read.cursor);
    return change !== "rewritten";
  }

  /** The bodies of some records, in the same order. */
  load(records: readonly EntryRecord[]): Entry[] {
    const bodies = this.#bodies;
    if (bodies) return records.map(({ id }) => bodies.get(id) as Entry);
    return loadEntries(this.path, records).map((entry, index) => {
      if (entry && entry.time === records[index]?.time) return entry;
      throw new Error(`${this.path} changed while it was being read. Try again.`);
    });
  }

  body(record: EntryRecord): Entry {
    return this.load([record])[0] as Entry;
  }

  /** A part of a call's context, as it was sent. */
  messageOf({ entry, checkpoint, edit }: ContextPart<EntryRecord>): Message | null {
    return messageOfPart({ entry: this.body(entry), checkpoint, edit: edit && this.body(edit) });
  }

  #readOn(from?: Cursor): SessionRead {
    const read = readSession(this.path, (entry, place) => this.#add(entry, place), from);
    this.tree.resumesAt = read.cursor.last?.id;
    return read;
  }

  #add(entry: Entry, place: Place): void {
    const { message } = entry;
    const record = recordOf(entry, place, {
      callNumber: message?.role === "assistant" ? this.calls.length + 1 : null,
      toolResult: message?.role === "toolResult" ? this.#outcomeOf(message, entry.parentId) : null,
      measured: message ?? this.#editedTarget(entry),
    });
    this.tree.add(record);
    this.#bodies?.set(record.id, entry);
    if (record.callNumber) this.calls.push(record);
    if (entry.type === "session_info") this.#name = entry.name;
    this.#opening = openingAfter(this.#opening, message);
  }

  #editedTarget(edit: Entry): Message | null {
    const target = edit.type === "context_edit" && edit.replacement ? this.tree.get(edit.targetId) : undefined;
    return target?.editable ? messageOfPart({ entry: this.body(target), checkpoint: false, edit }) : null;
  }

  /** Calls in one reply that share an id are answered in order. */
  #outcomeOf({ toolCallId, toolName, isError }: ToolResultMessage, parentId: string | null): ToolOutcome {
    let answered = 0;
    let record = this.#recordOf(parentId);
    for (let distance = 0; record && distance < MAX_CALL_DISTANCE; distance++) {
      if (record.toolResult?.id === toolCallId) answered++;
      const candidates = record.toolCalls.filter((call) => call.id === toolCallId);
      const call = candidates[answered] ?? candidates.at(-1);
      if (call) {
        const { id, name, path, subject } = call;
        return {
          id,
          name,
          path,
          subject,
          isError,
          call: { entryId: record.id, index: record.toolCalls.indexOf(call) },
        };
      }
      record = this.#recordOf(record.parentId);
    }
    return { id: toolCallId, name: toolName, path: null, subject: "", isError, call: null };
  }

  #recordOf(id: string | null): EntryRecord | undefined {
    return id === null ? undefined : this.tree.get(id);
  }
}

/** The most recently used sessions, kept level with their files. */
export class OpenSessions {
  readonly #byPath = new Map<string, OpenSession>();

  /** Throws if the file cannot be read. */
  open(path: string): OpenSession {
    const held = this.#byPath.get(path);
    this.#byPath.delete(path);
    const session = held?.follow() ? held : new OpenSession(path);
    let entries = [...this.#byPath.values()].reduce((sum, other) => sum + other.tree.nodes.length, 0);
    for (const [oldestPath, oldest] of this.#byPath) {
      if (this.#byPath.size < MAX_OPEN_SESSIONS && entries <= MAX_OPEN_ENTRIES) break;
      this.#byPath.delete(oldestPath);
      entries -= oldest.tree.nodes.length;
    }
    this.#byPath.set(path, session);
    return session;
  }
}
