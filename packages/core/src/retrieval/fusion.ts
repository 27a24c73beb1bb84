import { byRank, type Candidate } from "./candidate.ts";

/** What the most similar document gains, where the best lexical score is 1. */
const SIMILARITY_WEIGHT = 0.5;

/**
 * Adds similarity to the lexical score, each on a scale from 0 to 1. Exact matches gain nothing, so they keep both
 * their lead and their order.
 */
export function fuse<Item>(
  candidates: readonly Candidate<Item>[],
  similarities: ReadonlyMap<number, number>,
): Candidate<Item>[] {
  let [least, most] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const value of similarities.values()) [least, most] = [Math.min(least, value), Math.max(most, value)];
  const best = candidates.reduce((top, { score }) => Math.max(top, score), 0) || 1;
  const fused = candidates.map((candidate) => {
    const similarity = similarities.get(candidate.document) ?? null;
    const gains = similarity !== null && candidate.signals.exact.length === 0;
    const gain = gains ? SIMILARITY_WEIGHT * (most > least ? (similarity - least) / (most - least) : 1) : 0;
    return { ...candidate, score: candidate.score / best + gain, signals: { ...candidate.signals, similarity } };
  });
  return fused.sort(byRank);
}
