import type { Cursor } from "./cursor.ts";
import { type Entry, ordinalId, toEntry } from "./entry.ts";
import { asText, type Fields } from "./fields.ts";
import { IdSieve } from "./id-sieve.ts";
import { MAX_PROBLEMS, report } from "./problems.ts";
import { isMisnamed } from "./unknown-fields.ts";

interface Known {
  id: string;
  rawParentId: unknown;
  timestamp: unknown;
  length: number;
}

/** What the records read so far say about ids, by the id in each record. */
export class KnownIds {
  readonly entries = new Map<string, Known>();
  /** The parents of lost records, where those were legible. */
  readonly lostParents = new Map<string, string | null>();
  /** For an id that is referred to but absent, its first child. */
  readonly orphans = new Map<string, { id: string; parentId: string | null }>();
}

/** Gives each record a unique id and an earlier parent, so that whatever the file holds, the entries form a tree. */
export class Linker {
  readonly sieve: IdSieve;
  readonly #cursor: Cursor;
  #known = new KnownIds();
  #readEarlier: (() => KnownIds) | null;

  /** A resumed read knows only the last id. It calls `readEarlier` unless a record is new and follows that one. */
  constructor(cursor: Cursor, readEarlier: (() => KnownIds) | null) {
    this.sieve = new IdSieve(cursor.ids);
    this.#cursor = cursor;
    this.#readEarlier = readEarlier;
  }

  get known(): KnownIds {
    if (this.#readEarlier) this.#known = this.#readEarlier();
    this.#readEarlier = null;
    return this.#known;
  }

  lose(ids: { id: string; parentId: string | null } | null): void {
    if (ids) this.known.lostParents.set(ids.id, ids.parentId);
    this.#cursor.ordinal++;
    this.#cursor.afterLoss = true;
  }

  /** Whether a record names a parent that has not been read. */
  lacksParent(raw: Fields): boolean {
    const parentId = asText(raw.id) && asText(raw.parentId);
    return parentId !== "" && parentId !== this.#cursor.last?.rawId && !this.known.entries.has(parentId);
  }

  /** Notes the newest record in the file, if it is not being linked now. Pi resumes from it all the same. */
  pass(rawId: string): void {
    this.#cursor.last = { id: this.known.entries.get(rawId)?.id ?? rawId, rawId };
    this.#cursor.afterLoss = false;
  }

  /** Null for a record that only repeats an earlier one. `bridged` means that Pi would not find the parent. */
  link(
    raw: Fields,
    { line, length }: { line: number; length: number },
    isInCycle: boolean,
  ): { entry: Entry; bridged: boolean } | null {
    const cursor = this.#cursor;
    const rawId = asText(raw.id);
    const follows = !rawId || (raw.parentId === cursor.last?.rawId && raw.parentId !== rawId);
    const mayRepeat = this.#readEarlier !== null && rawId !== "" && this.sieve.mayBeEarlier(rawId);
    const known = follows && !mayRepeat ? this.#known : this.known;
    const earlier = known.entries.get(rawId);
    cursor.ordinal++;
    if (
      earlier &&
      earlier.timestamp === raw.timestamp &&
      earlier.rawParentId === raw.parentId &&
      earlier.length === length
    ) {
      report(cursor.problems, line, "repeatedEntry");
      this.pass(rawId);
      return null;
    }
    if (earlier) report(cursor.problems, line, "repeatedId");
    const id = earlier ? `${rawId}~${cursor.ordinal}` : rawId || ordinalId(cursor.ordinal);
    const { parentId, bridged } = rawId ? this.#parentOf(raw, id, line, isInCycle) : this.#inFileOrder(line);
    const entry = toEntry(raw, id, parentId);
    if (cursor.problems.length > 0) this.#redirect(entry);
    if (isMisnamed(entry)) report(cursor.problems, line, "unknownType");
    if (rawId && !earlier) this.sieve.add(rawId);
    if (rawId) this.#known.entries.set(rawId, { id, rawParentId: raw.parentId, timestamp: raw.timestamp, length });
    cursor.last = { id, rawId };
    cursor.afterLoss = false;
    return { entry, bridged };
  }

  /** Format 1 has no ids. `pi --fork` stamps a later version on such a file without adding them. */
  #inFileOrder(line: number): { parentId: string | null; bridged: boolean } {
    const { header, last, problems } = this.#cursor;
    const bridged = (header?.version ?? 1) > 1;
    if (bridged && last?.rawId !== "") report(problems, line, "missingId");
    return { parentId: last?.id ?? null, bridged };
  }

  #parentOf(raw: Fields, id: string, line: number, isInCycle: boolean): { parentId: string | null; bridged: boolean } {
    const { last, afterLoss, problems, absentParents } = this.#cursor;
    if (raw.parentId === null) return { parentId: null, bridged: false };
    const rawParentId = asText(raw.parentId);
    if (!rawParentId && last) report(problems, line, "missingParent");
    if (!rawParentId) return { parentId: last?.id ?? null, bridged: last !== null };
    const parentId = rawParentId === last?.rawId ? last.id : this.known.entries.get(rawParentId)?.id;
    if (parentId) return { parentId, bridged: false };

    const { lostParents, orphans, entries } = this.known;
    const sibling = orphans.get(rawParentId);
    if (sibling) return { parentId: sibling.parentId, bridged: true };
    if (isInCycle) report(problems, line, "parentCycle");
    else if (!afterLoss && !lostParents.has(rawParentId)) report(problems, line, "missingParent");
    if (!isInCycle && absentParents.length < MAX_PROBLEMS) absentParents.push(rawParentId);
    const grandparent = lostParents.get(rawParentId);
    const bridge = grandparent === null ? null : (entries.get(grandparent ?? "")?.id ?? last?.id ?? null);
    orphans.set(rawParentId, { id, parentId: bridge });
    return { parentId: bridge, bridged: true };
  }

  /** In a damaged file, an entry that another names may have been renamed or lost. */
  #redirect(entry: Entry): void {
    if (entry.type === "context_edit") entry.targetId = this.known.entries.get(entry.targetId)?.id ?? entry.targetId;
    if (entry.type !== "compaction" || !entry.firstKeptEntryId) return;
    const { entries, orphans } = this.known;
    const kept = entries.get(entry.firstKeptEntryId) ?? orphans.get(entry.firstKeptEntryId);
    if (kept) entry.firstKeptEntryId = kept.id;
  }
}
