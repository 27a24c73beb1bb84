/** The read-only session reader. It is synchronous, for worker threads, and holds one line at a time. */

import { fstatSync } from "node:fs";
import { type Cursor, fingerprintOf, type SessionHeader, startCursor, withFile } from "./cursor.ts";
import { type Entry, toEntry } from "./entry.ts";
import { asAmount, asText, asTime, type Fields } from "./fields.ts";
import { fieldsOf, type LaterRecord, recordsFrom, unreadAncestors } from "./later-records.ts";
import { bytesAt, type Line, linesOf } from "./lines.ts";
import { type KnownIds, Linker } from "./linker.ts";
import { type Problem, problemAt, report } from "./problems.ts";
import { legibleIds, parseRecord, type Salvaged, salvage } from "./records.ts";

/** A file with no header or entry in this many lines is something else, and is not read further. */
const MAX_PREAMBLE_LINES = 100;

export interface Place {
  /** Counted from 1. */
  line: number;
  /** The record's bytes in the file. */
  offset: number;
  length: number;
  /** The link to its parent was repaired. Resuming at or below it, Pi would lose the history before it. */
  bridged: boolean;
}

export type EntryVisitor = (entry: Entry, place: Place) => void;

/** Describes the whole file, including what was read before the cursor. */
export interface SessionRead {
  header: SessionHeader | null;
  /** A title stored outside the entries, or empty. A `session_info` entry outranks it. */
  title: string;
  problems: Problem[];
  cursor: Cursor;
}

/**
 * Visits each entry after `from`, in file order, except that a parent always comes before its children. Ids are unique.
 * Check `changeSince` before passing a cursor. Damage is reported; only a failure to read the file throws.
 */
export function readSession(path: string, visit: EntryVisitor, from?: Cursor): SessionRead {
  return withFile(path, (fd) => {
    const { size, mtimeMs } = fstatSync(fd);
    const cursor = from ? structuredClone(from) : startCursor();
    const scan = new Scan(fd, cursor, visit, size);
    const torn = scan.read();
    cursor.ids = scan.ids;
    cursor.file = { size, modifiedAt: mtimeMs, fingerprint: fingerprintOf(fd, cursor.offset) };
    const problems = cursor.problems.toSorted((a, b) => a.line - b.line);
    if (!cursor.header && !cursor.last) problems.splice(0, problems.length, problemAt(1, "notASession"));
    else if (!cursor.header) problems.unshift(problemAt(1, "missingHeader"));
    if (torn && (cursor.header || cursor.last)) problems.push(problemAt(cursor.line, "tornLine"));
    return { header: cursor.header, title: cursor.title, problems, cursor };
  });
}

/** The header alone, of a file that starts with it as Pi's do. */
export function readHeader(path: string): SessionHeader | null {
  return withFile(path, (fd) => {
    const [first] = linesOf(fd, 0, fstatSync(fd).size);
    const raw = first?.bytes && parseRecord(first.bytes);
    return raw?.type === "session" ? toHeader(raw) : null;
  });
}

/** What `loadEntries` needs to find an entry again. */
export interface EntryAddress {
  id: string;
  parentId?: string | null;
  offset: number;
  length: number;
}

/** Loads bodies by their place. Null for one that is no longer there, as after a rewrite. */
export function loadEntries(path: string, addresses: readonly EntryAddress[]): (Entry | null)[] {
  return withFile(path, (fd) =>
    addresses.map(({ id, parentId, offset, length }) => {
      const raw = parseRecord(bytesAt(fd, offset, length));
      return raw && toEntry(raw, id, parentId);
    }),
  );
}

class Scan {
  readonly #fd: number;
  readonly #cursor: Cursor;
  readonly #visit: EntryVisitor;
  readonly #linker: Linker;
  readonly #size: number;
  /** The rest of the file, once an entry has come before its parent, and the offsets of those taken early. */
  #later: Map<string, LaterRecord> | undefined;
  readonly #takenEarly = new Set<number>();
  /** Where the record in hand starts. */
  #position = 0;

  constructor(fd: number, cursor: Cursor, visit: EntryVisitor, size: number) {
    this.#size = size;
    this.#fd = fd;
    this.#cursor = cursor;
    this.#visit = visit;
    this.#linker = new Linker(cursor, cursor.offset > 0 ? () => this.#readEarlierIds() : null);
  }

  get ids(): string {
    return this.#linker.sieve.toString();
  }

  /** Returns whether the last line is torn. The cursor then stays before it. */
  read(): boolean {
    const cursor = this.#cursor;
    const onCut = (): void => report(cursor.problems, cursor.line, "nestedTooDeeply");
    for (const line of linesOf(this.#fd, cursor.offset, this.#size)) {
      if (this.#inPreamble() && cursor.line > MAX_PREAMBLE_LINES) break;
      const raw = line.bytes && parseRecord(line.bytes, onCut);
      if (raw) this.#take(raw, line.offset, line.length, false);
      else if (!isBlank(line.bytes) && !this.#takeDamaged(line)) return true;
      cursor.offset = line.offset + line.length + (line.ended ? 1 : 0);
      if (line.ended) cursor.line++;
    }
    return false;
  }

  #inPreamble(): boolean {
    return !this.#cursor.header && !this.#cursor.last;
  }

  #take(raw: Fields, offset: number, length: number, recovered: boolean): void {
    const cursor = this.#cursor;
    if (raw.type === "session") {
      if (cursor.header) report(cursor.problems, cursor.line, "repeatedHeader");
      else cursor.header = toHeader(raw);
    } else if (this.#inPreamble() && !looksLikeEntry(raw)) {
      if (raw.type === "title") cursor.title = asText(raw.title).trim().slice(0, 500);
    } else if (this.#takenEarly.has(offset)) this.#linker.pass(asText(raw.id));
    else {
      this.#position = offset;
      if (this.#linker.lacksParent(raw)) this.#takeAncestors(raw);
      this.#link(raw, { line: cursor.line, offset, length }, recovered);
    }
  }

  #takeAncestors(child: Fields): void {
    const { entries } = this.#linker.known;
    this.#later ??= recordsFrom(this.#fd, this.#cursor, this.#size);
    for (const record of unreadAncestors(child, this.#later, (id) => entries.has(id))) {
      const raw = fieldsOf(this.#fd, record);
      if (!raw) throw new Error("The file changed while it was being read. Try again.");
      this.#takenEarly.add(record.offset);
      this.#link(raw, record, false);
    }
  }

  #link(raw: Fields, at: Omit<Place, "bridged">, recovered: boolean): void {
    // A parent that is in the file has been read by now, unless it descends from this entry.
    const isInCycle = this.#later?.has(asText(raw.parentId)) === true;
    const linked = this.#linker.link(raw, at, isInCycle);
    if (!linked) return;
    // Pi chains a format 1 file in line order, so there it loses the damaged line alone.
    const bridged = linked.bridged || (recovered && raw.id !== undefined);
    this.#visit(linked.entry, { line: at.line, offset: at.offset, length: at.length, bridged });
  }

  /** Returns false for a line that may yet be completed. */
  #takeDamaged({ bytes, offset, ended }: Line): boolean {
    const { before, rest, after } = bytes ? salvage(bytes) : { before: [], rest: null, after: [] };
    // An unfinished line can end in an object that only looks like a record.
    if (!ended && !after.some(({ raw }) => looksLikeEntry(raw))) return false;
    const recovered = before.length + after.length > 0;
    if (this.#inPreamble() && !recovered) return true;
    report(this.#cursor.problems, this.#cursor.line, recovered ? "gluedLine" : bytes ? "corruptLine" : "oversizedLine");
    const take = ({ raw, start, end }: Salvaged): void => this.#take(raw, offset + start, end - start, true);
    before.forEach(take);
    this.#position = offset + (before.at(-1)?.end ?? 0);
    if (!isBlank(rest) && !this.#inPreamble()) this.#linker.lose(rest && legibleIds(rest));
    after.forEach(take);
    return true;
  }

  #readEarlierIds(): KnownIds {
    const scan = new Scan(this.#fd, startCursor(), () => {}, this.#position);
    scan.read();
    return scan.#linker.known;
  }
}

function isBlank(bytes: Buffer | null): boolean {
  return bytes !== null && bytes.length < 4096 && bytes.toString().trim() === "";
}

function looksLikeEntry(raw: Fields): boolean {
  return typeof raw.type === "string" && ("parentId" in raw || (raw.type === "message" && "message" in raw));
}

function toHeader(raw: Fields): SessionHeader {
  return {
    id: asText(raw.id),
    version: asAmount(raw.version) || 1,
    time: asTime(raw.timestamp),
    cwd: asText(raw.cwd),
    parentSession: asText(raw.parentSession) || asText(raw.branchedFrom) || null,
    ...(typeof raw.format === "string" && { format: raw.format }),
  };
}
