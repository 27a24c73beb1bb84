/** Counts that add up, over calls, sessions or anything else. They hold no text. */

const AMOUNTS = [
  "calls",
  "folds",
  /** The input side, in dollars, and in uncached input tokens, which means something for an unpriced model too. */
  "cost",
  "weight",
  /** For a replay: the same for the runtime alone, simulated under the same assumptions. */
  "stockCost",
  "stockWeight",
] as const;

const RATIOS = [
  "edit",
  "path",
  "command",
  "identifier",
  "reread",
  "irrelevant",
  "provenance",
  "request",
  "exchanges",
  "duplicates",
  "overflows",
  "fallbacks",
  "cacheHits",
  "window",
  "userText",
  "workingSet",
  "tail",
  "conclusions",
  "ledger",
  "summaries",
  "retrieved",
  "project",
] as const;

export type RatioName = (typeof RATIOS)[number];
export type Ratio = [part: number, whole: number];
export type Amounts = Record<(typeof AMOUNTS)[number], number>;

export interface Tally extends Amounts {
  /** One that is absent was not measured. */
  ratios: Partial<Record<RatioName, Ratio>>;
}

export function emptyTally(): Tally {
  return { calls: 0, folds: 0, cost: 0, weight: 0, stockCost: 0, stockWeight: 0, ratios: {} };
}

export function count(tally: Tally, name: RatioName, part: number, whole: number): void {
  if (whole <= 0) return;
  const ratio = tally.ratios[name];
  if (!ratio) tally.ratios[name] = [part, whole];
  else {
    ratio[0] += part;
    ratio[1] += whole;
  }
}

/** Adds `more` to `total`, and returns that. */
export function addTally(total: Tally, more: Tally): Tally {
  for (const name of AMOUNTS) total[name] += more[name];
  for (const name of RATIOS) {
    const ratio = more.ratios[name];
    if (ratio) count(total, name, ratio[0], ratio[1]);
  }
  return total;
}

export function sumOfTallies(tallies: readonly Tally[]): Tally {
  return tallies.reduce(addTally, emptyTally());
}
