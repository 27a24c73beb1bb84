import { closeSync, fsyncSync, openSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseJson } from "@plimsoll/core/history/parse-json";
import { type Change, eventSchema, type MemoryEvent, parseEvent } from "@plimsoll/core/memory/event";
import { reduce } from "@plimsoll/core/memory/reducer";
import { stamp } from "@plimsoll/core/memory/stamp";
import { withFileLock } from "./file-lock.ts";
import { replaceFile, syncFolderOf } from "./replace-file.ts";
import { STAMPER } from "./stamper.ts";

export const MEMORY_FORMAT = "plimsoll-memory-v1";

const HEADER = JSON.stringify({ format: MEMORY_FORMAT });

/** The journal that every session reads: what is done from the inspector or the CLI, tombstones, and exclusions. */
export function sharedJournalPath(agentDir: string): string {
  return join(agentDir, "plimsoll", "data", "memory.jsonl");
}

/** A line as it is stored. One with no event is torn, damaged or a later release's. */
export interface JournalLine {
  text: string;
  event?: MemoryEvent;
}

export interface JournalContents {
  lines: readonly JournalLine[];
  events: readonly MemoryEvent[];
}

const EMPTY: JournalContents = { lines: [], events: [] };

/**
 * A file of events: a line that names the format, then one line of JSON for each. Readers take no lock. Writers take
 * one, and return only when the disk has their events.
 */
export class MemoryJournal {
  readonly path: string;
  #known = { version: "", contents: EMPTY };

  constructor(path: string) {
    this.path = path;
  }

  /** The same object for as long as the file is unchanged, which costs one `stat`. A later format is refused. */
  read(): JournalContents {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    const version = stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : "";
    if (version !== this.#known.version) this.#known = { version, contents: stats?.size ? this.#parse() : EMPTY };
    return this.#known.contents;
  }

  /** `decide` sees what the journal holds while no other process can write. If it throws, nothing is written. */
  append(decide: (contents: JournalContents) => readonly MemoryEvent[]): readonly MemoryEvent[] {
    return withFileLock(this.path, () => {
      const contents = this.read();
      const events = decide(contents);
      if (events.length > 0) this.#write(events.map(lineOf), contents === EMPTY);
      return events;
    });
  }

  /** Stamps and appends changes. `elsewhere` holds the events of any target that lives in a session. */
  commit(changes: readonly Change[], elsewhere: readonly MemoryEvent[] = []): readonly MemoryEvent[] {
    return this.append(({ events }) => {
      const state = reduce([...elsewhere, ...events]);
      const late = changes.find(({ op, target }) => op !== "remove" && state.removed.has(target));
      if (late) throw new Error(`${late.target} has been removed, so nothing was written.`);
      return stamp(changes, state, STAMPER);
    });
  }

  /** Replaces all lines, or none if it is killed. Return a line as it was given to keep fields that we do not know. */
  rewrite(decide: (contents: JournalContents) => readonly (JournalLine | MemoryEvent)[]): void {
    withFileLock(this.path, () => {
      const lines = decide(this.read()).map((each) => ("op" in each ? lineOf(each) : each.text));
      replaceFile(this.path, [HEADER, ...lines].join("\n"));
    });
  }

  /** Each write starts a new line, so a torn one never damages the next. */
  #write(lines: readonly string[], isNew: boolean): void {
    const file = openSync(this.path, "a", 0o600);
    try {
      writeFileSync(file, [isNew ? HEADER : "", ...lines].join("\n"));
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    if (isNew) syncFolderOf(this.path);
  }

  #parse(): JournalContents {
    const known = new Map(this.#known.contents.lines.map((line) => [line.text, line]));
    const lines = new TextDecoder()
      .decode(readFileSync(this.path))
      .split(/\r?\n/)
      .flatMap((text) => known.get(text) ?? this.#parseLine(text));
    return { lines, events: lines.flatMap(({ event }) => event ?? []) };
  }

  #parseLine(text: string): JournalLine[] {
    if (text.trim() === "") return [];
    const stored = parseJson(text) as { format?: unknown } | null | undefined;
    if (stored?.format === MEMORY_FORMAT) return [];
    if (typeof stored?.format === "string") {
      throw new Error(`${this.path} has the format ${stored.format}, which this version of Plimsoll cannot read.`);
    }
    const event = parseEvent(stored);
    return [typeof event === "string" ? { text } : { text, event }];
  }
}

/** What could not be read back is never acknowledged. */
function lineOf(event: MemoryEvent): string {
  return JSON.stringify(eventSchema.parse(event));
}
