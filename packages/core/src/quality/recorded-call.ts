import { cachePricesOf, requestCost } from "../budget/cache-prices.ts";
import { type AssistantMessage, billedPromptTokens } from "../history/message.ts";
import type { Model } from "../models/model.ts";
import type { Plan } from "../planner/plan.ts";
import { causeOfError } from "../switches/failure.ts";
import type { SentCall } from "./call-score.ts";

const NO_PRICES = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** What the provider and the journal say of a call that was really made. */
export function recordedFacts(
  { usage, outcome, errorMessage = "" }: AssistantMessage,
  model: Model | undefined,
  plan: Pick<Plan, "budget" | "cause"> | undefined,
): Omit<SentCall, "parts" | "calibration"> {
  const [tokens, cachedTokens] = [billedPromptTokens(usage), usage.cacheRead];
  const weight = requestCost(tokens, cachedTokens, cachePricesOf(model?.prices ?? NO_PRICES));
  const limit = plan?.budget.window ?? model?.contextWindow ?? 0;
  return {
    bill: { tokens, cachedTokens, weight, cost: Math.max(0, usage.cost.total - usage.cost.output) },
    // A provider that took a request had room for it, whatever today's catalogue says.
    window: limit && Math.max(limit, tokens),
    overflowed: outcome === "error" && causeOfError(errorMessage) === "overflow",
    plan: plan && { shares: plan.budget.shares, folded: plan.cause !== undefined },
  };
}
