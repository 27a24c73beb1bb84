import type { Shares } from "../budget/budget.ts";
import type { RequestPart } from "../planner/layout.ts";
import type { ReplayedCall } from "../replay/replay.ts";
import type { Bill } from "../replay/simulated-cache.ts";
import type { Calibration } from "../tokens/calibration.ts";
import type { CallLabels, Clue, Evidence, Hindsight } from "./hindsight.ts";
import { Shown, type ShownItem } from "./shown.ts";
import { count, emptyTally, type Tally } from "./tally.ts";

/** One call as it was made, or would have been. */
export interface SentCall {
  /** Undefined if the request cannot be rendered. Only what it cost is then counted. */
  parts: readonly RequestPart[] | undefined;
  calibration: Calibration;
  bill: Bill;
  stock?: Bill;
  /** Zero if it is not known. */
  window: number;
  overflowed: boolean;
  /** Set if it was planned. `folded` means that its fold was made for it. */
  plan: { shares: Shares; folded: boolean } | undefined;
}

/** Evidence that a request did not show, and the clues of it that were lost. */
export interface Miss {
  evidence: Evidence;
  lost: Clue[];
}

export interface CallScore {
  tally: Tally;
  misses: Miss[];
}

export function sentCallOf({ plan, planned, stock, parts }: ReplayedCall, calibration: Calibration): SentCall {
  const { window, shares } = plan.budget;
  return {
    parts: parts(),
    calibration,
    bill: planned,
    stock,
    window,
    overflowed: plan.tooLarge || planned.tokens > window,
    plan: { shares, folded: plan.cause !== undefined },
  };
}

/** Scores the requests of one branch, in order. */
export class Scorer {
  #shown: Shown;
  #wasPlanned = false;

  constructor(hindsight: Hindsight) {
    this.#shown = new Shown(hindsight);
  }

  score(labels: CallLabels, call: SentCall): CallScore {
    const tally = billedTally(call);
    this.#wasPlanned ||= call.plan !== undefined;
    if (!call.parts) return { tally, misses: [] };
    if (this.#wasPlanned) count(tally, "fallbacks", call.plan ? 0 : 1, 1);
    const shown = this.#shown.next(call.parts, call.calibration);
    this.#shown = shown;
    count(tally, "provenance", shown.sections.sourced, shown.sections.all);
    count(tally, "exchanges", shown.exchanges.whole, shown.exchanges.all);
    count(tally, "duplicates", shown.duplicateTokens, shown.tokens);
    if (call.plan) countShares(tally, shown.added, call.plan);
    return { tally, misses: countEvidence(tally, shown, labels) };
  }
}

function billedTally({ bill, stock, window, overflowed, plan }: SentCall): Tally {
  const tally = emptyTally();
  tally.calls = 1;
  tally.folds = plan?.folded ? 1 : 0;
  [tally.cost, tally.weight] = [bill.cost, Math.round(bill.weight)];
  [tally.stockCost, tally.stockWeight] = [stock?.cost ?? 0, Math.round(stock?.weight ?? 0)];
  count(tally, "cacheHits", bill.cachedTokens, bill.tokens);
  count(tally, "overflows", overflowed ? 1 : 0, 1);
  if (bill.tokens > 0) count(tally, "window", bill.tokens, window);
  return tally;
}

function countShares(tally: Tally, added: Partial<Shares>, { shares, folded }: NonNullable<SentCall["plan"]>): void {
  for (const name of Object.keys(shares) as (keyof Shares)[]) {
    if (name === "retrieved" || name === "project" ? added[name] : folded)
      count(tally, name, added[name] ?? 0, shares[name]);
  }
}

function countEvidence(tally: Tally, shown: Shown, { evidence, request, fresh }: CallLabels): Miss[] {
  const relevant = new Set<ShownItem | undefined>(fresh.map((result) => shown.itemOf(result)));
  if (request) {
    const item = request.text ? shown.holderOf({ text: request.text, source: request }) : shown.itemOf(request);
    count(tally, "request", item ? 1 : 0, 1);
    relevant.add(item);
  }
  const misses: Miss[] = [];
  for (const each of evidence) {
    const holders = each.clues.map((clue) => shown.holderOf(clue));
    for (const holder of holders) relevant.add(holder);
    const lost = each.clues.filter((_, index) => !holders[index]);
    count(tally, each.kind, lost.length === 0 ? 1 : 0, 1);
    if (lost.length > 0) misses.push({ evidence: each, lost });
  }
  // With no label, nothing says what was relevant.
  if (evidence.length === 0) return misses;
  let irrelevant = shown.tokens;
  for (const item of relevant) irrelevant -= item?.tokens ?? 0;
  count(tally, "irrelevant", irrelevant, shown.tokens);
  return misses;
}
