import type { Candidate } from "../retrieval/candidate.ts";
import { parseRequest, type Query } from "../retrieval/query.ts";
import { TextIndex } from "../retrieval/text-index.ts";
import { isKind, latestRevision, type MemoryRecord } from "./record.ts";
import type { MemoryState } from "./reducer.ts";

export interface Chosen {
  record: MemoryRecord;
  reason: string;
}

/** A match needs this share of the best one's score. */
const LEAST_OF_BEST = 0.5;

/** A single word in common is chance, unless it is this share of the request, or few memories have it. */
const LONE_WORD = { coverage: 0.3, holders: 3 };

/** How someone likes things done bears on any request, whatever its words. So many of the newest always go along. */
const STANDING_PREFERENCES = 5;

/** Finds records by their words. Following a new state costs only the revisions that it adds. */
export class FactIndex {
  readonly #index = new TextIndex<string>({ neighbours: false });
  readonly #documents = new Map<string, { eventId: string; document: number }>();
  #records: MemoryState["records"] = new Map();
  #preferences: MemoryRecord[] = [];

  follow({ records }: MemoryState): this {
    if (records === this.#records) return this;
    this.#records = records;
    for (const [id, { eventId, document }] of this.#documents) {
      const record = records.get(id);
      if (record && latestRevision(record).eventId === eventId) continue;
      this.#index.remove(document);
      this.#documents.delete(id);
    }
    for (const record of records.values()) {
      if (this.#documents.has(record.id) || isKind(record, "evidence") || isKind(record, "trait")) continue;
      const document = this.#index.add(record.id, searchedText(record));
      this.#documents.set(record.id, { eventId: latestRevision(record).eventId, document });
    }
    this.#preferences = [...records.values()]
      .filter(({ content }) => content.kind === "fact" && content.type !== "fact" && content.type !== "episode")
      .sort((a, b) => b.changedAt - a.changedAt);
    return this;
  }

  search(query: Query, limit: number, accepts: (record: MemoryRecord) => boolean): Candidate<MemoryRecord>[] {
    const recordOf = (id: string): MemoryRecord => this.#records.get(id) as MemoryRecord;
    const found = this.#index.search(query, { limit, accepts: (id) => accepts(recordOf(id)) });
    return found.map((candidate) => ({ ...candidate, item: recordOf(candidate.item) }));
  }

  /** The facts that bear on a request, the best first. `holds` says which may be sent at all. */
  choose(request: string, limit: number, holds: (record: MemoryRecord) => boolean): Chosen[] {
    const query = parseRequest(request);
    const accepts = (record: MemoryRecord): boolean => isKind(record, "fact") && holds(record);
    const found = query.isFiller ? [] : this.search(query, limit + LONE_WORD.holders, accepts);
    const best = Math.max(...found.map(({ score }) => score));
    const isRare = (word = ""): boolean =>
      found.filter(({ signals }) => signals.words.includes(word)).length <= LONE_WORD.holders;
    const chosen = new Map<string, Chosen>();
    for (const { item: record, score, signals } of found) {
      const { exact, words, coverage } = signals;
      const isClose =
        score >= best * LEAST_OF_BEST && (words.length > 1 || coverage >= LONE_WORD.coverage || isRare(words[0]));
      // The reason is journalled, so it cannot say which words.
      if (isClose || exact.length > 0)
        chosen.set(record.id, { record, reason: "A memory that shares words with your request" });
    }
    let left = STANDING_PREFERENCES;
    for (const record of this.#preferences) {
      if (!holds(record)) continue;
      if (!chosen.has(record.id)) chosen.set(record.id, { record, reason: "One of your latest preferences" });
      if (--left === 0) break;
    }
    return [...chosen.values()].slice(0, limit);
  }
}

function searchedText({ content }: MemoryRecord): string {
  if (content.kind !== "fact") return content.text;
  return [content.text, content.key, content.title, ...(content.tags ?? [])].filter(Boolean).join("\n");
}
