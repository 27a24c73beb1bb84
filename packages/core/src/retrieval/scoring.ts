import type { Postings } from "./postings.ts";
import type { Query } from "./query.ts";

export interface ScoredTerm {
  term: string;
  /** Its inverse document frequency. */
  rarity: number;
  /** Its bit in `Scores.masks`. */
  bit: number;
}

/** By passage. The arrays are good until the next search. */
export interface Scores {
  terms: ScoredTerm[];
  /** The rarity of all the terms asked for, those that nothing holds included. */
  wanted: number;
  /** The terms that nothing holds. */
  absent: string[];
  bm25: Float32Array;
  credit: Float32Array;
  /** Which of the terms it holds. */
  masks: Int32Array;
}

/** BM25's constants. Length counts for little, as passages are already of a bounded size. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.3;

/**
 * The share of a term's score that is lent to a passage without the term, by its distance. A subject is named once and
 * then talked about, so more is lent forwards.
 */
const REACH = 8;
const LENT_FORWARDS = Array.from({ length: REACH }, (_, skipped) => 0.75 * 0.85 ** skipped);
const LENT_BACKWARDS = Array.from({ length: REACH }, (_, skipped) => 0.55 * 0.8 ** skipped);

/** As many as a mask has bits for. A longer query keeps its rarest. */
const MOST_TERMS = 31;
const SHORTEST_PREFIX = 3;

export function scorePassages(
  postings: Postings,
  query: Query,
  { nextCredited, completes }: { nextCredited: readonly number[]; completes: boolean },
): Scores {
  const { lengths } = postings;
  const count = lengths.length;
  const last = [...query.terms.keys()].at(-1);
  const asked = [...query.terms.keys()].map((term) => {
    const isOpen = completes && term === last && term.length >= SHORTEST_PREFIX;
    const list = isOpen && postings.of(term).length === 0 ? postings.startingWith(term) : postings.of(term);
    const holders = list.length / 2;
    return { term, list, rarity: Math.log(1 + (count - holders + 0.5) / (Math.max(1, holders) + 0.5)) };
  });
  const named = new Set(query.literals.flatMap(({ kind, terms }) => (kind === "whole" ? [] : terms)));
  const used = asked
    .filter(({ list }) => list.length > 0)
    .sort((a, b) => Number(named.has(b.term)) - Number(named.has(a.term)) || b.rarity - a.rarity)
    .slice(0, MOST_TERMS);

  const [bm25, credit, masks] = blankScores(count);
  const perWord = (SATURATION * LENGTH_WEIGHT * count) / Math.max(1, postings.totalLength);
  for (const [place, { list, rarity }] of used.entries()) {
    let [previous, previousScore] = [-1, 0];
    for (let index = 0; index < list.length; index += 2) {
      const passage = list[index] ?? 0;
      const times = list[index + 1] ?? 0;
      const damping = SATURATION * (1 - LENGTH_WEIGHT) + perWord * (lengths[passage] ?? 0);
      const score = (rarity * times * (SATURATION + 1)) / (times + damping);
      bm25[passage] = (bm25[passage] ?? 0) + score;
      masks[passage] = (masks[passage] ?? 0) | (1 << place);
      lend(credit, nextCredited, previous, previousScore, passage, score);
      previous = passage;
      previousScore = score;
    }
    lend(credit, nextCredited, previous, previousScore, count, 0);
  }
  const terms = used.map(({ term, rarity }, place) => ({ term, rarity, bit: 1 << place }));
  const wanted = asked.reduce(
    (sum, term) => sum + (term.list.length === 0 || used.includes(term) ? term.rarity : 0),
    0,
  );
  const absent = asked.flatMap(({ term, list }) => (list.length === 0 ? term : []));
  return { terms, wanted, absent, bm25, credit, masks };
}

/** Over a long history, fresh memory for each search would cost more than the search. */
let scratch = new ArrayBuffer(0);

function blankScores(count: number): [bm25: Float32Array, credit: Float32Array, masks: Int32Array] {
  const bytes = count * Float32Array.BYTES_PER_ELEMENT;
  if (scratch.byteLength < 3 * bytes) scratch = new ArrayBuffer(6 * bytes);
  else new Int32Array(scratch, 0, 3 * count).fill(0);
  return [
    new Float32Array(scratch, 0, count),
    new Float32Array(scratch, bytes, count),
    new Int32Array(scratch, 2 * bytes, count),
  ];
}

/** Of the passages between two that hold a term, credits those that take credit. */
function lend(
  credit: Float32Array,
  nextCredited: readonly number[],
  from: number,
  fromScore: number,
  to: number,
  toScore: number,
): void {
  for (let start = from + 1; start < to; ) {
    if (start - from > REACH) start = Math.max(start, to - REACH);
    const at = start < nextCredited.length ? (nextCredited[start] as number) : to;
    if (at >= to) return;
    const forwards = at - from > REACH ? 0 : fromScore * (LENT_FORWARDS[at - from - 1] as number);
    const backwards = to - at > REACH ? 0 : toScore * (LENT_BACKWARDS[to - at - 1] as number);
    (credit[at] as number) += Math.max(forwards, backwards);
    start = at + 1;
  }
}
