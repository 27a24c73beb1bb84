/** Why a document ranks where it does. */
export interface Signals {
  /** The query's literals that its passage holds. More of them always rank higher. */
  exact: string[];
  /** The query's words that its passage holds in some form, the rarest first. */
  words: string[];
  /** Their share of the query, weighted by rarity, from 0 to 1. */
  coverage: number;
  bm25: number;
  /** Credit for the query's words in the text just before and after. */
  neighbours: number;
  /** What the caller's `boost` multiplied those two by. */
  boost: number;
  /** From the second ranking. Null if there is none, or it does not have this document. */
  similarity: number | null;
  /** How many standard deviations that is above the mean of the documents searched. */
  standout: number | null;
}

export interface Candidate<Item> {
  item: Item;
  /** The number that `add` gave. */
  document: number;
  /** Its best passage is `[start, end)` of its text. */
  start: number;
  end: number;
  /** Comparable within one search only. */
  score: number;
  signals: Signals;
  /** Its passage was chosen for its meaning, so no word marks the place in it. */
  isByMeaning?: boolean;
}

/** Exact matches, then the score, then the later document. */
export function byRank(a: Candidate<unknown>, b: Candidate<unknown>): number {
  return b.signals.exact.length - a.signals.exact.length || b.score - a.score || b.document - a.document;
}
