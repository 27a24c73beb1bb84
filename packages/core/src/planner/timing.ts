import { type Account, type Charge, charge } from "./account.ts";

/** A fold that keeps more than this share of the request is not worth its loss of detail. */
const MOST_KEPT = 0.8;

/** Even if the session ends on the call after a fold, it has cost at most this much of what it would have unplanned. */
const MOST_OF_BASELINE = 1.045;

export interface Situation {
  /** The next call if nothing is folded. */
  call: Charge;
  /** What stays cached through a fold: the system prompt and tools, unless the fold changes them. */
  cachedThroughFold: number;
  /** The size of each request since the last fold. */
  sizes: number[];
  account: Account;
}

/**
 * Whether folding down to `tokens` pays. Nobody knows how many calls remain, so it is the choice between renting and
 * buying: fold once resending the excess has cost as much as the rewrite would. With steady growth that is also the
 * cheapest interval. `slack` discounts the rewrite.
 */
export function foldPays({ call, cachedThroughFold, sizes, account }: Situation, tokens: number, slack = 1): boolean {
  if (tokens > call.tokens * MOST_KEPT) return false;
  const kept = charge(account, call);
  const folded = charge(account, { ...call, tokens, cached: cachedThroughFold });
  if (folded.spent <= kept.spent) return true;
  if (folded.spent > folded.baseline * MOST_OF_BASELINE) return false;
  const { read, write } = call.prices;
  const rent = sizes.reduce((sum, size) => sum + Math.max(0, size - tokens) * read, 0);
  return rent * slack >= (tokens - cachedThroughFold) * (write - read);
}
