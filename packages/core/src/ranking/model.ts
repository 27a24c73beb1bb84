import type { Contest, ContestKind } from "./contest.ts";

/** For each kind, what each feature adds to the static score. A kind without weights keeps the static order. */
export type Weights = Partial<Record<ContestKind, number[]>>;

/** The log odds of being used, for each character. With all weights zero it is the static score. */
export function scoreOf(weights: readonly number[], features: readonly number[]): number {
  return features.reduce((score, value, at) => score + value * (weights[at] ?? 0), features[0] ?? 0);
}

/** What a contest takes in the learned order. Ties keep the static one. */
export function learnedChoice(weights: Weights, { kind, entrants, chosen, take }: Contest): readonly number[] {
  const own = weights[kind];
  if (!own) return chosen;
  const scored = entrants.map(({ features, tier }, at) => ({ at, tier, score: scoreOf(own, features) }));
  return take(scored.sort((a, b) => b.tier - a.tier || b.score - a.score || a.at - b.at).map(({ at }) => at));
}
