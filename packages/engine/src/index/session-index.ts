import type { Database, Statement } from "better-sqlite3";
import { type OpenOptions, openCacheDatabase, storedJson } from "../storage/cache-database.ts";
import type { FileState } from "./file-state.ts";
import type { EntryPlace, IndexedSession, Listing } from "./records.ts";
import { MIGRATIONS } from "./schema.ts";
import { packSpend, type Spend, unpackSpend } from "./spend.ts";

/** An entry's row is its session's row times this, plus its place in the file. */
const ROWS_PER_SESSION = 2 ** 24;
const ROWS_PER_INSERT = 32;

export function sessionRowOf(entryRow: number): number {
  return Math.floor(entryRow / ROWS_PER_SESSION);
}

function entryRowOf(sessionRow: number, position: number): number {
  return sessionRow * ROWS_PER_SESSION + position;
}

/** A file as newly read. `before` is what the index held when the read began. */
export interface ListingUpdate {
  path: string;
  before: IndexedSession | undefined;
  /** Whether `added` follows the entries of `before`, rather than replacing them. */
  resumed: boolean;
  state: FileState;
  listing: Listing;
  added: EntryPlace[];
}

/** The text of a run of entries, from the session's entry number `from`. */
export interface TextUpdate {
  row: number;
  from: number;
  texts: string[];
}

interface StoredSession extends FileState, Omit<IndexedSession, "state" | "summary"> {
  summary: string;
}

const SELECT_SESSIONS = `SELECT id AS row, path, stamp, size, checksum, entries,
  searchable_entries AS searchableEntries, summary FROM sessions`;
const SELECT_PLACES = "SELECT entry_id AS id, offset, length FROM entries";

function toSession({ stamp, size, checksum, summary, ...rest }: StoredSession): IndexedSession {
  return { ...rest, state: { stamp, size, checksum }, summary: storedJson(summary) };
}

/**
 * The tables of `context.db`. Several processes share them, so files are read outside any transaction, and each write
 * first checks that no one else has made it meanwhile.
 */
export class SessionIndex {
  readonly path: string;
  readonly #db: Database;
  readonly #statements = new Map<string, Statement>();

  constructor(path: string, options?: OpenOptions) {
    this.path = path;
    this.#db = openCacheDatabase(path, MIGRATIONS, options);
  }

  close(): void {
    this.#db.close();
  }

  sessions(): IndexedSession[] {
    return this.#sql<StoredSession>(SELECT_SESSIONS).all().map(toSession);
  }

  session(path: string): IndexedSession | undefined {
    const stored = this.#sql<StoredSession>(`${SELECT_SESSIONS} WHERE path = ?`).get(path);
    return stored && toSession(stored);
  }

  spend(row: number): Spend[] {
    const packed = this.#sql<Buffer>("SELECT spend FROM listings WHERE session = ?").pluck().get(row);
    return packed ? unpackSpend(packed) : [];
  }

  /** Null unless the session is still as given, and was read without a fault. */
  listing({ row, state, summary }: IndexedSession): Listing | null {
    const stored = this.#sql<{ spend: Buffer; cursor: string }>(
      "SELECT spend, cursor FROM listings JOIN sessions ON id = session WHERE id = ? AND stamp = ?",
    ).get(row, state.stamp);
    return stored?.cursor ? { summary, spend: unpackSpend(stored.spend), cursor: stored.cursor } : null;
  }

  /** The places of a session's entries, from its entry number `from`. */
  places(row: number, from: number): IterableIterator<EntryPlace> {
    const select = this.#sql<EntryPlace>(
      `${SELECT_PLACES} WHERE entries.id >= ? AND entries.id < ? ORDER BY entries.id`,
    );
    return select.iterate(entryRowOf(row, from), entryRowOf(row + 1, 0));
  }

  place(entryRow: number): EntryPlace | undefined {
    return this.#sql<EntryPlace>(`${SELECT_PLACES} WHERE entries.id = ?`).get(entryRow);
  }

  /** The rows of the entries that match an FTS5 expression, in the sessions with rows from `first` to `last`. */
  matches(expression: string, first: number, last: number): number[] {
    // One value crosses into JavaScript several times faster than a row for each match.
    const select = this.#sql<string>(
      "SELECT json_group_array(rowid) FROM entry_text WHERE entry_text MATCH ? AND rowid >= ? AND rowid < ?",
    );
    return JSON.parse(select.pluck().get(expression, ...rangeOf(first, last)) ?? "[]");
  }

  /** The best of those by FTS5's own BM25, by ascending row. */
  bestMatches(expression: string, first: number, last: number, limit: number): number[] {
    const select = this.#sql<number>(
      "SELECT rowid FROM entry_text WHERE entry_text MATCH ? AND rowid >= ? AND rowid < ? ORDER BY rank LIMIT ?",
    );
    return select
      .pluck()
      .all(expression, ...rangeOf(first, last), limit)
      .sort((a, b) => a - b);
  }

  saveListings(updates: readonly ListingUpdate[]): void {
    this.#write(() => {
      for (const update of updates) this.#saveListing(update);
    });
  }

  saveTexts(updates: readonly TextUpdate[]): void {
    const advance = this.#sql("UPDATE sessions SET searchable_entries = ? WHERE id = ? AND searchable_entries = ?");
    const insert = this.#sql("INSERT INTO entry_text (rowid, text) VALUES (?, ?)");
    this.#write(() => {
      // FTS5 writes out what it has gathered whenever rows do not ascend, or another table changes.
      const fresh = updates.filter(({ row, from, texts }) => advance.run(from + texts.length, row, from).changes > 0);
      for (const { row, from, texts } of fresh.sort((a, b) => a.row - b.row)) {
        for (const [index, text] of texts.entries()) if (text) insert.run(BigInt(entryRowOf(row, from + index)), text);
      }
    });
  }

  remove(row: number): void {
    this.#write(() => {
      this.#sql("DELETE FROM entry_text WHERE rowid >= ? AND rowid < ?").run(...rangeOf(row, row));
      this.#sql("DELETE FROM entries WHERE id >= ? AND id < ?").run(...rangeOf(row, row));
      this.#sql("DELETE FROM sessions WHERE id = ?").run(row);
    });
  }

  /** What SQLite finds wrong with the file. */
  faults(): string[] {
    const lines = this.#sql<string>("PRAGMA quick_check(5)").pluck().all();
    return lines.filter((line) => line !== "ok");
  }

  #saveListing({ path, before, resumed, state, listing, added }: ListingUpdate): void {
    const current = this.session(path);
    if (current?.row !== before?.row || current?.state.stamp !== before?.state.stamp) return;
    if (current && !resumed) this.remove(current.row);
    const kept = resumed ? (current?.entries ?? 0) : 0;
    const { id: row } = this.#sql(
      `INSERT INTO sessions (id, path, stamp, size, checksum, entries, summary)
       VALUES (:row, :path, :stamp, :size, :checksum, :entries, :summary)
       ON CONFLICT (id) DO UPDATE
       SET stamp = :stamp, size = :size, checksum = :checksum, entries = :entries, summary = :summary
       RETURNING id`,
    ).get({
      ...state,
      row: resumed ? current?.row : null,
      path,
      entries: kept + added.length,
      summary: JSON.stringify(listing.summary),
    }) as { id: number };
    this.#sql("REPLACE INTO listings VALUES (?, ?, ?)").run(row, packSpend(listing.spend), listing.cursor);
    this.#insertPlaces(entryRowOf(row, kept), added);
  }

  /** Many rows to a statement: running one costs more than inserting a row does. */
  #insertPlaces(firstRow: number, places: readonly EntryPlace[]): void {
    for (let start = 0; start < places.length; start += ROWS_PER_INSERT) {
      const run = places.slice(start, start + ROWS_PER_INSERT);
      const values: (string | number)[] = [];
      for (const [index, { id, offset, length }] of run.entries())
        values.push(firstRow + start + index, id, offset, length);
      this.#sql(`INSERT INTO entries VALUES (?, ?, ?, ?)${", (?, ?, ?, ?)".repeat(run.length - 1)}`).run(...values);
    }
  }

  #write(change: () => void): void {
    this.#db.transaction(change).immediate();
  }

  #sql<Row = unknown>(source: string): Statement<unknown[], Row> {
    const statement = this.#statements.get(source) ?? this.#db.prepare(source);
    this.#statements.set(source, statement);
    return statement as Statement<unknown[], Row>;
  }
}

/** As integers: FTS5 narrows its scan by no other kind of bound, and JavaScript's numbers are bound as floats. */
function rangeOf(firstSession: number, lastSession: number): [bigint, bigint] {
  return [BigInt(entryRowOf(firstSession, 0)), BigInt(entryRowOf(lastSession + 1, 0))];
}
