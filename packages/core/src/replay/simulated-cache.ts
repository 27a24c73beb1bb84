import { cachePricesOf, requestCost } from "../budget/cache-prices.ts";
import type { Usage } from "../history/message.ts";
import type { Model } from "../models/model.ts";
import { cacheLifetimeOf } from "../planner/forecast.ts";

/** A request, as far as a prompt cache can tell. */
export interface CacheableRequest {
  model: Model;
  time: number;
  /** When the runtime last refreshed the cache without making a call. */
  warmedAt: number;
  tokens: number;
  /** The system prompt and tools, which come first. Equal names mean equal text. */
  prompt: { name: string; tokens(): number };
  /** Under the same prompt, a request extends the last one that had the same lineage. */
  lineage: string;
}

/** The input side of one simulated call. */
export interface Bill {
  tokens: number;
  cachedTokens: number;
  /** The cost in uncached input tokens, which means something for an unpriced model too. */
  weight: number;
  /** In dollars. */
  cost: number;
}

export const NO_BILL: Bill = { tokens: 0, cachedTokens: 0, weight: 0, cost: 0 };

/** A provider that keeps each model's last request, and its prompt and tools, for the model's cache lifetime. */
export class SimulatedCache {
  readonly #last = new Map<string, CacheableRequest>();

  bill(request: CacheableRequest): Bill {
    const { model, tokens } = request;
    const cachedTokens = Math.min(tokens, this.#held(request));
    this.#last.set(model.key, request);
    const weight = requestCost(tokens, cachedTokens, cachePricesOf(model.prices));
    return { tokens, cachedTokens, weight, cost: (weight * model.prices.input) / 1e6 };
  }

  #held({ model, time, warmedAt, prompt, lineage }: CacheableRequest): number {
    const last = this.#last.get(model.key);
    if (last?.prompt.name !== prompt.name || time - Math.max(last.time, warmedAt) > cacheLifetimeOf(model)) return 0;
    return last.lineage === lineage ? last.tokens : prompt.tokens();
  }
}

/** A bill as a provider would have reported it, with the recorded reply's own size. */
export function usageOf(
  bill: Bill,
  { prices }: Model,
  { output, reasoning }: Pick<Usage, "output" | "reasoning">,
): Usage {
  const fresh = bill.tokens - bill.cachedTokens;
  const cacheRead = (bill.cachedTokens * cachePricesOf(prices).read * prices.input) / 1e6;
  const outputCost = (output * prices.output) / 1e6;
  const field = prices.cacheWrite > 0 ? "cacheWrite" : "input";
  const cost = { input: 0, cacheWrite: 0, cacheRead, output: outputCost, total: bill.cost + outputCost };
  return {
    ...{ input: 0, cacheWrite: 0, cacheRead: bill.cachedTokens, output, reasoning, [field]: fresh },
    cost: { ...cost, [field]: bill.cost - cacheRead },
  };
}
