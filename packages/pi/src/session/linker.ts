import type { Cursor } from "./cursor.ts";
import { type Entry, ordinalId, toEntry } from "./entry.ts";
import { asText, type Fields } from "./fields.ts";
import { problemAt, report } from "./problems.ts";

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
  readonly orphans = new Map<string, { id: string; rawId: string; line: number; parentId: string | null }>();
}

/** Gives each record a unique id and an earlier parent, so that whatever the file holds, the entries form a tree. */
export class Linker {
  readonly #cursor: Cursor;
  #known = new KnownIds();
  #readEarlier: (() => KnownIds) | null;

  /** A resumed read knows only the last id. It calls `readEarlier` if a record does more than follow that one. */
  constructor(cursor: Cursor, readEarlier: (() => KnownIds) | null) {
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

  /** Null for a record that only repeats an earlier one. `bridged` means that Pi would not find the parent. */
  link(raw: Fields, length: number): { entry: Entry; bridged: boolean } | null {
    const cursor = this.#cursor;
    const rawId = asText(raw.id);
    const follows = !rawId || (raw.parentId === cursor.last?.rawId && raw.parentId !== rawId);
    const known = follows ? this.#known : this.known;
    const earlier = known.entries.get(rawId);
    cursor.ordinal++;
    if (
      earlier &&
      earlier.timestamp === raw.timestamp &&
      earlier.rawParentId === raw.parentId &&
      earlier.length === length
    ) {
      report(cursor.problems, cursor.line, "repeatedEntry");
      return null;
    }
    if (earlier) report(cursor.problems, cursor.line, "repeatedId");
    const id = earlier ? `${rawId}~${cursor.ordinal}` : rawId || ordinalId(cursor.ordinal);
    const { parentId, bridged } = rawId ? this.#parentOf(raw, id) : this.#inFileOrder();
    const entry = toEntry(raw, id, parentId);
    if (cursor.problems.length > 0) this.#redirect(entry);
    if (rawId) {
      this.#known.entries.set(rawId, { id, rawParentId: raw.parentId, timestamp: raw.timestamp, length });
      if (this.#known.orphans.size > 0) this.#explainOrphan(rawId);
    }
    cursor.last = { id, rawId };
    cursor.afterLoss = false;
    return { entry, bridged };
  }

  /** Format 1 has no ids. `pi --fork` stamps a later version on such a file without adding them. */
  #inFileOrder(): { parentId: string | null; bridged: boolean } {
    const { header, last, problems, line } = this.#cursor;
    const bridged = (header?.version ?? 1) > 1;
    if (bridged && last?.rawId !== "") report(problems, line, "missingId");
    return { parentId: last?.id ?? null, bridged };
  }

  #parentOf(raw: Fields, id: string): { parentId: string | null; bridged: boolean } {
    const { last, afterLoss, problems, line } = this.#cursor;
    if (raw.parentId === null) return { parentId: null, bridged: false };
    const rawParentId = asText(raw.parentId);
    if (!rawParentId) return { parentId: last?.id ?? null, bridged: last !== null };
    const parentId = rawParentId === last?.rawId ? last.id : this.known.entries.get(rawParentId)?.id;
    if (parentId) return { parentId, bridged: false };

    const { lostParents, orphans, entries } = this.known;
    const sibling = orphans.get(rawParentId);
    if (sibling) return { parentId: sibling.parentId, bridged: true };
    if (!afterLoss && !lostParents.has(rawParentId)) report(problems, line, "missingParent");
    const grandparent = lostParents.get(rawParentId);
    const bridge = grandparent === null ? null : (entries.get(grandparent ?? "")?.id ?? last?.id ?? null);
    orphans.set(rawParentId, { id, rawId: asText(raw.id), line, parentId: bridge });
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

  /** A parent that was reported missing has turned up: name the real cause. */
  #explainOrphan(rawId: string): void {
    const { entries, orphans } = this.#known;
    const orphan = orphans.get(rawId);
    if (!orphan) return;
    orphans.delete(rawId);
    const { problems } = this.#cursor;
    const index = problems.findIndex(({ line, kind }) => line === orphan.line && kind === "missingParent");
    if (index < 0) return;
    const ancestors = new Set<string>();
    for (let at = rawId; at && !ancestors.has(at); at = asText(entries.get(at)?.rawParentId)) ancestors.add(at);
    problems[index] = problemAt(orphan.line, ancestors.has(orphan.rawId) ? "parentCycle" : "laterParent");
  }
}
