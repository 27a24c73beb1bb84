import { cachePricesOf } from "@plimsoll/core/budget/cache-prices";
import { promptTokens } from "@plimsoll/core/history/message";
import { counted, dollars } from "@plimsoll/core/usage/figures";
import type { AnalysedCall } from "../session/call-analysis.ts";
import { type Finding, finding } from "./effects.ts";
import type { Moment } from "./moment.ts";
import type { RequestSize } from "./switch-views.ts";

/** The miss is the Cost tab's own: that of the first of the new model's calls to be billed. */
export function cacheAsBilled(calls: readonly AnalysedCall[]): Finding {
  const billed = calls.find(({ usage }) => promptTokens(usage) > 0);
  if (!billed) return finding("neutral", "No call reported any usage.");
  const { miss, usage, number, record } = billed;
  const tokens = promptTokens(usage);
  const shares = [{ entryId: record.id, tokens: miss?.tokens ?? tokens, label: `Call ${number}` }];
  if (miss) {
    const cost = miss.cost > 0 ? `, which cost ${dollars(miss.cost)} extra` : "";
    const text = `Call ${number} was billed again for ${counted(miss.tokens, "token")}${cost}.`;
    return finding("warning", text, "estimated", shares);
  }
  if (usage.cacheRead > 0) {
    const text = `Call ${number} still read ${counted(usage.cacheRead, "token")} from a cache.`;
    return finding("success", text, "reported", shares);
  }
  return finding("neutral", `Call ${number} sent ${counted(tokens, "token")} uncached.`, "reported", shares);
}

/** `isRewritten` says that the request does not start as the last one did. */
export function cacheAt(moment: Moment, { tokens, basis }: RequestSize, isRewritten: boolean): Finding {
  const { lastBilled, to, model } = moment;
  if (!lastBilled) return finding("neutral", "Nothing was cached yet.");
  const isSame = lastBilled.model === to;
  if (isSame && !isRewritten) return finding("neutral", "The model stays the same, and keeps its cache.");
  const cause = isSame ? "Shortening the history here loses the cache once" : "The cache starts cold";
  const opening = `${cause}: ${counted(tokens, "token")} to process`;
  if (!model?.prices.input) return finding("neutral", `${opening}, at no listed price.`, basis);
  const cost = (tokens * cachePricesOf(model.prices).write * model.prices.input) / 1e6;
  const extra = extraCost(moment, tokens);
  return finding(
    "warning",
    `${opening} for ${dollars(cost)}${extra > 0 ? `, of which ${dollars(extra)} is extra` : ""}.`,
    basis,
  );
}

/** Above the price of a cache read, for as much as the last billed request could have left in a cache. */
function extraCost({ model, lastBilled }: Moment, tokens: number): number {
  if (!model?.prices.cacheRead || !lastBilled) return 0;
  const { read, write } = cachePricesOf(model.prices);
  return (Math.min(tokens, promptTokens(lastBilled.usage)) * Math.max(0, write - read) * model.prices.input) / 1e6;
}
