/** What must be said beside a simulated cost, wherever one is shown. A sentence that is not called for is empty. */

import { sum } from "@plimsoll/core/usage/apportion";
import { dollars, percent } from "@plimsoll/core/usage/figures";

const MOST_UNEXPLAINED = 0.1;
/** A recording within this of its simulation misleads nobody. */
const CLOSE_COST = 1.1;
const CENT = 0.01;

/** Tokens that were sent, and those of them that nothing in the file accounts for. */
export interface Sent {
  tokens: number;
  unexplained: number;
}

/** A file whose text was redacted, or whose requests an extension added to, cannot be planned as it was sent. */
export function lackOf(sent: readonly Sent[]): string | undefined {
  const billed = sum(sent.map(({ tokens }) => tokens));
  const missing = sum(sent.map(({ unexplained }) => unexplained));
  return missing > billed * MOST_UNEXPLAINED ? `lacks ${percent(missing, billed)} of what was sent` : undefined;
}

export function doubtOf(sent: readonly Sent[]): string {
  const lack = lackOf(sent);
  return lack ? ` Unreliable: the file ${lack}.` : "";
}

/** Side by side, a recording that cost more than its own simulation would pass for a saving. */
export function recordedGapOf(recordedCost: number, stockCost: number): string {
  if (stockCost === 0 || recordedCost <= stockCost * CLOSE_COST + CENT) return "";
  return ` Recorded input cost ${dollars(recordedCost)}; chance cache misses and old prices are not counted as saved.`;
}
