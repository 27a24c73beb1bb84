import { type CachePrices, requestCost } from "../budget/cache-prices.ts";
import type { Branch } from "../history/branch.ts";
import { promptTokens } from "../history/message.ts";

/** A branch's input cost so far, and what it would have been with no planning. Both are in uncached input tokens. */
export interface Account {
  spent: number;
  baseline: number;
  /** The size of the baseline's last request, and how much of the history its compactions have dropped. */
  baselineTokens: number;
  baselineDropped: number;
}

export interface Charge {
  tokens: number;
  /** How many of them hit the cache. */
  cached: number;
  /** The size of the whole history, which the baseline resends until it has to compact. */
  wholeTokens: number;
  /** Whether the baseline's cache has survived since its last call. */
  cacheAlive: boolean;
  window: number;
  prices: CachePrices;
}

/**
 * The baseline compacts as Pi does by default: near the window, down to a recent tail and a summary. Pi cuts between
 * messages, so in a window too small for its reserve it compacts only once a `step` has gathered before that tail.
 */
export const BASELINE = { reserve: 16_384, kept: 25_000, step: 500 };

/** For a branch whose calls so far were not planned. */
export function openAccount(branch: Branch, prices: CachePrices): Account {
  let [spent, baselineTokens] = [0, 0];
  for (const message of branch.messages) {
    if (message.role !== "assistant" || promptTokens(message.usage) === 0) continue;
    const tokens = promptTokens(message.usage);
    spent += requestCost(tokens, baselineTokens <= tokens ? baselineTokens : 0, prices);
    baselineTokens = tokens;
  }
  return { spent: Math.round(spent), baseline: Math.round(spent), baselineTokens, baselineDropped: 0 };
}

/** How much of the history the baseline has dropped before a call, given how much it had before the last. */
export function baselineDrop(dropped: number, wholeTokens: number, window: number): number {
  const kept = Math.min(BASELINE.kept, window);
  const limit = Math.max(window - BASELINE.reserve, kept + BASELINE.step);
  return wholeTokens - dropped > limit ? wholeTokens - kept : dropped;
}

export function charge(account: Account, { tokens, cached, wholeTokens, cacheAlive, window, prices }: Charge): Account {
  const baselineDropped = baselineDrop(account.baselineDropped, wholeTokens, window);
  const compacts = baselineDropped !== account.baselineDropped;
  const baselineTokens = Math.max(0, wholeTokens - baselineDropped);
  const baselineCached = cacheAlive && !compacts ? account.baselineTokens : 0;
  return {
    spent: Math.round(account.spent + requestCost(tokens, cached, prices)),
    baseline: Math.round(account.baseline + requestCost(baselineTokens, baselineCached, prices)),
    baselineTokens,
    baselineDropped,
  };
}

/** The share of the baseline's cost that planning has saved. It is below zero just after a first fold. */
export function savingOf({ spent, baseline }: Account): number {
  return baseline > 0 ? 1 - spent / baseline : 0;
}
