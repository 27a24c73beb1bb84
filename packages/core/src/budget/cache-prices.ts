import type { Prices } from "../models/model.ts";

/** What a token costs when it is read from the prompt cache, and when it is new, in uncached input tokens. */
export interface CachePrices {
  read: number;
  write: number;
}

/** Stands in for missing prices. On a local model they weigh a slow prefill against a quick cached one. */
const USUAL: CachePrices = { read: 0.1, write: 1.25 };

export function cachePricesOf({ input, cacheRead, cacheWrite }: Prices): CachePrices {
  if (!(input > 0)) return USUAL;
  return { read: cacheRead > 0 ? cacheRead / input : USUAL.read, write: cacheWrite > 0 ? cacheWrite / input : 1 };
}

/** The input cost of a request whose first `cached` tokens hit the cache. */
export function requestCost(tokens: number, cached: number, prices: CachePrices): number {
  const hit = Math.min(tokens, cached);
  return hit * prices.read + (tokens - hit) * prices.write;
}
