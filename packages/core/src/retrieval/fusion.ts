import { byRank, type Candidate, type Signals } from "./candidate.ts";

/** How close a document's meaning is to the query's. */
export interface Likeness {
  /** The cosine of its closest passage. */
  similarity: number;
  /** A place in that passage. */
  offset: number;
}

/** Undefined for a document that has no vector. */
export type LikenessOf<Item> = (item: Item) => Likeness | undefined;

export interface Standing extends Likeness {
  /** Standard deviations above the mean similarity. Unlike a cosine, it means the same under every model. */
  standout: number;
  /** What that adds to a score, as a share of the best lexical one. */
  gain: number;
}

const GAIN_PER_DEVIATION = 0.2;
const NEIGHBOURS_SHARE = 0.5;

/** A few words can be very like a query while saying nothing. A shorter text than this counts for less. */
const TELLING_CHARACTERS = 400;

/** What shares no word with the query is a candidate if it stands out this much, and is among this many closest. */
const CLOSEST = { standout: 1, count: 50 };

/** The documents of one search, by number, each measured against the rest. */
export function standingsOf(likenesses: ReadonlyMap<number, Likeness & { length: number }>): Map<number, Standing> {
  const values = [...likenesses.values()].map(({ similarity }) => similarity);
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const deviation = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length);
  const standings = new Map<number, Standing>();
  for (const [document, { similarity, offset, length }] of likenesses) {
    // Equal values may differ from their mean by rounding.
    const standout = deviation > 1e-6 ? (similarity - mean) / deviation : 0;
    const gain = GAIN_PER_DEVIATION * Math.max(0, standout) * Math.sqrt(Math.min(1, length / TELLING_CHARACTERS));
    standings.set(document, { similarity, offset, standout, gain });
  }
  return standings;
}

export function closest(standings: ReadonlyMap<number, Standing>): [document: number, Standing][] {
  return [...standings]
    .filter(([, { standout }]) => standout >= CLOSEST.standout)
    .sort(([a, first], [b, second]) => second.standout - first.standout || b - a)
    .slice(0, CLOSEST.count);
}

/** Whether a match of words is so slight that its document's closest passage is the one to show. */
export function isOutweighed({ exact, coverage }: Signals, { standout }: Standing): boolean {
  return exact.length === 0 && coverage < 0.5 && standout >= 3;
}

/** Adds meaning to the lexical score. Exact matches gain nothing, so they keep both their lead and their order. */
export function fuse<Item>(
  candidates: readonly Candidate<Item>[],
  standings: ReadonlyMap<number, Standing>,
  takesCredit: (item: Item) => boolean,
): Candidate<Item>[] {
  const best = candidates.reduce((top, { score }) => Math.max(top, score), 0) || 1;
  const gainOf = (document: number): number => standings.get(document)?.gain ?? 0;
  const fused = candidates.map((candidate) => {
    const { item, document, score, signals } = candidate;
    const { similarity = null, standout = null } = standings.get(document) ?? {};
    const lent = takesCredit(item) ? NEIGHBOURS_SHARE * Math.max(gainOf(document - 1), gainOf(document + 1)) : 0;
    const gain = signals.exact.length === 0 ? gainOf(document) + lent : 0;
    return { ...candidate, score: score + gain * best, signals: { ...signals, similarity, standout } };
  });
  return fused.sort(byRank);
}
