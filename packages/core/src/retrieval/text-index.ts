import type { Candidate } from "./candidate.ts";
import { closest, fuse, isOutweighed, type Likeness, type LikenessOf, type Standing, standingsOf } from "./fusion.ts";
import { passagesOf } from "./passages.ts";
import { Postings } from "./postings.ts";
import type { Literal, Query } from "./query.ts";
import { type Scores, scorePassages } from "./scoring.ts";

export interface SearchOptions<Item> {
  limit: number;
  /** Applied before the limit. */
  accepts?: (item: Item) => boolean;
  /** Multiplies a document's score: for recency, say, or for who wrote it. */
  boost?: (item: Item) => number;
  /** No boost is higher. With it, most passages are passed over on their score alone. */
  mostBoost?: number;
  /** The last word may be unfinished. */
  completes?: boolean;
  /** A second ranking, by meaning. The closest documents are candidates even if they share no word with the query. */
  likeness?: LikenessOf<Item>;
}

interface Stored<Item> {
  item: Item;
  text: string;
  firstPassage: number;
}

interface Passage {
  document: number;
  start: number;
  end: number;
}

/** A document's best passage so far. */
interface Kept {
  document: number;
  passage: number;
  exact: Literal[];
  score: number;
  boost: number;
}

/** Without an exact match, a score below this share of the best is noise. */
const FLOOR = 0.15;

const RARE = { passages: 5, share: 0.01 };

/** How many lexical candidates a second ranking may reorder. */
const FUSED = 100;

/** Texts in memory, to search. Adding one costs only that one. */
export class TextIndex<Item> {
  readonly #documents: (Stored<Item> | undefined)[] = [];
  readonly #passages: Passage[] = [];
  /** By passage: the first from there on that takes credit. It ends with the last that does. */
  readonly #nextCredited: number[] = [];
  readonly #postings = new Postings();
  readonly #neighbours: boolean | ((item: Item) => boolean);

  /** With `neighbours`, documents are the turns of a conversation, and lend each other credit. A function says which take it. */
  constructor({ neighbours }: { neighbours: boolean | ((item: Item) => boolean) }) {
    this.#neighbours = neighbours;
  }

  /** How many documents were ever added. */
  get size(): number {
    return this.#documents.length;
  }

  /** Returns the document's number. They count from 0. */
  add(item: Item, text: string): number {
    const document = this.size;
    this.#documents.push({ item, text, firstPassage: this.#passages.length });
    const takesCredit = this.#takesCredit(item);
    for (const [start, end] of passagesOf(text)) {
      this.#passages.push({ document, start, end });
      while (takesCredit && this.#nextCredited.length < this.#passages.length) {
        this.#nextCredited.push(this.#passages.length - 1);
      }
      this.#postings.add(text.slice(start, end));
    }
    return document;
  }

  /** It is never found again, though its words still count towards how rare they are. */
  remove(document: number): void {
    this.#documents[document] = undefined;
  }

  document(document: number): { item: Item; text: string } | undefined {
    return this.#documents[document];
  }

  /** Whether so few passages hold a term that it points to them. */
  isRare(term: string): boolean {
    return this.#postings.of(term).length / 2 <= Math.max(RARE.passages, RARE.share * this.#passages.length);
  }

  /** The best documents, each once, with its best passage. */
  search(query: Query, options: SearchOptions<Item>): Candidate<Item>[] {
    const { limit, likeness, completes = false } = options;
    const scores = scorePassages(this.#postings, query, { nextCredited: this.#nextCredited, completes });
    const lexical = this.#best(query, scores, { ...options, limit: likeness ? Math.max(limit, FUSED) : limit });
    if (!likeness) return lexical;
    const standings = this.#standings(options);
    const candidates = new Map(lexical.map((candidate) => [candidate.document, candidate]));
    for (const [document, standing] of closest(standings)) {
      const found = candidates.get(document);
      if (found && !isOutweighed(found.signals, standing)) continue;
      const { item, firstPassage } = this.#documents[document] as Stored<Item>;
      const passage = this.#passageAt(firstPassage, standing.offset);
      const own = this.#candidate(query, scores, passage, [], options.boost?.(item) ?? 1);
      candidates.set(document, { ...(found ?? own), start: own.start, end: own.end, isByMeaning: true });
    }
    return fuse([...candidates.values()], standings, (item) => this.#takesCredit(item)).slice(0, limit);
  }

  /** Of the document that starts with `first`. */
  #passageAt(first: number, offset: number): number {
    const { document } = this.#passages[first] as Passage;
    let passage = first;
    const isReached = (next?: Passage): boolean => next?.document === document && next.start <= offset;
    while (isReached(this.#passages[passage + 1])) passage++;
    return passage;
  }

  #standings({ likeness, accepts }: SearchOptions<Item>): Map<number, Standing> {
    const likenesses = new Map<number, Likeness & { length: number }>();
    for (const [document, stored] of this.#documents.entries()) {
      const own = stored?.text && accepts?.(stored.item) !== false && likeness?.(stored.item);
      if (own) likenesses.set(document, { ...own, length: stored.text.length });
    }
    return standingsOf(likenesses);
  }

  #takesCredit(item: Item): boolean {
    return typeof this.#neighbours === "boolean" ? this.#neighbours : this.#neighbours(item);
  }

  /** One pass. A passage's text is read, to look for literals, only if it could then be among the best. */
  #best(query: Query, scores: Scores, options: SearchOptions<Item>): Candidate<Item>[] {
    const { limit, accepts, boost, mostBoost = Number.POSITIVE_INFINITY } = options;
    const literals = literalMasks(query, scores);
    const needed = Int32Array.from(literals, ({ mask }) => mask);
    const { bm25, credit, masks } = scores;
    const hasTerms = query.terms.size > 0;
    // A passage without the rarest term of some literal has none, and then needs this score before any boost.
    const rarest = needed.reduce((bits, mask) => bits | (mask & -mask), 0);
    let least = 0;
    let kept = new Map<number, Kept>();
    let bar = { exact: 0, score: 0 };
    for (let passage = this.#passages.length - 1; passage >= 0; passage--) {
      const mask = masks[passage] as number;
      const unboosted = (bm25[passage] as number) + (credit[passage] as number);
      if (hasTerms && ((unboosted < least && (mask & rarest) === 0) || mask === 0)) continue;
      let possible = 0;
      for (let index = 0; index < needed.length; index++) if (((needed[index] as number) & ~mask) === 0) possible++;
      if (possible < bar.exact || (possible === bar.exact && unboosted * mostBoost < bar.score)) continue;
      const { document, start, end } = this.#passages[passage] as Passage;
      const stored = this.#documents[document];
      if (!stored) continue;
      const factor = boost?.(stored.item) ?? 1;
      const score = unboosted * factor;
      if ((possible === bar.exact && score < bar.score) || accepts?.(stored.item) === false) continue;
      const exact = possible > 0 ? literalsIn(stored.text.slice(start, end), mask, literals) : [];
      if (mask === 0 && exact.length === 0) continue;
      const rival = kept.get(document);
      if (rival && (rival.exact.length - exact.length || rival.score - score) > 0) continue;
      kept.set(document, { document, passage, exact, score, boost: factor });
      if (kept.size < 2 * limit) continue;
      const best = firstOf(kept, limit);
      kept = new Map(best.map((entry) => [entry.document, entry]));
      bar = { exact: best.at(-1)?.exact.length ?? 0, score: best.at(-1)?.score ?? 0 };
      least = bar.exact > 0 ? Number.POSITIVE_INFINITY : bar.score / mostBoost;
    }
    const floor = FLOOR * [...kept.values()].reduce((top, { score }) => Math.max(top, score), 0);
    return firstOf(kept, limit)
      .filter(({ score, exact }) => score >= floor || exact.length > 0)
      .map((entry) => this.#candidate(query, scores, entry.passage, entry.exact, entry.boost));
  }

  #candidate(query: Query, scores: Scores, passage: number, exact: Literal[], boost: number): Candidate<Item> {
    const { document, start, end } = this.#passages[passage] as Passage;
    const held = scores.terms
      .filter(({ bit }) => (scores.masks[passage] ?? 0) & bit)
      .sort((a, b) => b.rarity - a.rarity);
    const signals = {
      exact: exact.map(({ text }) => text),
      words: held.map(({ term }) => query.terms.get(term) ?? term),
      coverage: held.reduce((sum, { rarity }) => sum + rarity, 0) / (scores.wanted || 1),
      bm25: scores.bm25[passage] ?? 0,
      neighbours: scores.credit[passage] ?? 0,
      boost,
      similarity: null,
      standout: null,
    };
    const { item } = this.#documents[document] as Stored<Item>;
    return { item, document, start, end, score: (signals.bm25 + signals.neighbours) * boost, signals };
  }
}

function firstOf(kept: ReadonlyMap<number, Kept>, limit: number): Kept[] {
  return [...kept.values()]
    .sort((a, b) => b.exact.length - a.exact.length || b.score - a.score || b.document - a.document)
    .slice(0, limit);
}

/** Apart from the search's loop, where a closure would make each turn allocate. */
function literalsIn(text: string, mask: number, literals: ReturnType<typeof literalMasks>): Literal[] {
  return literals.filter((literal) => (mask & literal.mask) === literal.mask && literal.pattern.test(text));
}

/** Each literal, with the terms that a passage must have before it is worth reading for it. */
function literalMasks({ literals }: Query, { terms, absent }: Scores): (Literal & { mask: number })[] {
  return literals.flatMap((literal) => {
    const mask = terms.reduce((all, { term, bit }) => (literal.terms.includes(term) ? all | bit : all), 0);
    const isHopeless = literal.terms.some((term) => mask === 0 || absent.includes(term));
    return isHopeless ? [] : { ...literal, mask };
  });
}
