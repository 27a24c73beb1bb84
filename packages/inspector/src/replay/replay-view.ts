import { billedPromptTokens } from "@plimsoll/core/history/message";
import type { Model } from "@plimsoll/core/models/model";
import { BASELINE } from "@plimsoll/core/planner/account";
import { cacheLifetimeOf } from "@plimsoll/core/planner/forecast";
import type { Bill } from "@plimsoll/core/replay/simulated-cache";
import { sum } from "@plimsoll/core/usage/apportion";
import { counted, dollars, duration, percent, whole } from "@plimsoll/core/usage/figures";
import type { InputTotals, ReplayView, SimulatedTotals } from "../api/replay-views.ts";
import type { AnalysedCall } from "../session/call-analysis.ts";
import { callPointOf, modelViewOf } from "../session/call-point.ts";
import { doubtOf, recordedGapOf } from "./caveats.ts";
import type { SessionReplay } from "./session-replay.ts";

/** Of a finished replay. */
export function replayView(replay: SessionReplay): ReplayView {
  const recorded = replay.recorded.callsOn(replay.branch);
  const analysed = replay.planned.callsOn(replay.branch);
  const calls = [...replay.calls.values()];
  const models = [...new Map(calls.map(({ plan }) => [plan.model.key, plan.model])).values()];
  const [stock, planned] = [totalsOf(calls.map((call) => call.stock)), totalsOf(calls.map((call) => call.planned))];
  const folds = calls.filter(({ plan }) => plan.cause).length;
  const isPriced = calls.every((call) => call.stock.cost > 0 || call.stock.tokens === 0);
  const refused = calls.filter(({ plan }) => plan.tooLarge).length;
  const tooLarge = refused > 0 ? ` ${counted(refused, "call")} would not have fitted the window.` : "";
  const paid = recordedTotals(recorded);
  const caveat = doubtOf(recorded.map(({ attribution }) => attribution)) || recordedGapOf(paid.cost, stock.cost);
  return {
    headline: headlineOf(stock, planned, folds, isPriced) + tooLarge + caveat,
    recorded: paid,
    stock,
    planned,
    folds,
    assumptions: assumptionsOf(replay, models),
    calls: analysed.map((call, index) => ({
      ...callPointOf(call),
      recordedTokens: recorded[index]?.attribution.tokens ?? 0,
      stockTokens: calls[index]?.stock.tokens ?? 0,
    })),
    models: Object.fromEntries(
      analysed.map(({ model, plan }) => [model, modelViewOf(replay.planned.catalogue, model, plan)]),
    ),
    budget: calls.at(-1)?.plan.budget ?? null,
    settings: replay.settings.context,
  };
}

function peakOf(sizes: number[]): number {
  return sizes.reduce((most, size) => Math.max(most, size), 0);
}

function totalsOf(bills: Bill[]): SimulatedTotals {
  const total = (field: keyof Bill): number => sum(bills.map((bill) => bill[field]));
  return {
    promptTokens: total("tokens"),
    cacheReadTokens: total("cachedTokens"),
    peakTokens: peakOf(bills.map(({ tokens }) => tokens)),
    cost: total("cost"),
    weight: Math.round(total("weight")),
  };
}

function recordedTotals(calls: AnalysedCall[]): InputTotals {
  const sizes = calls.map(({ usage }) => billedPromptTokens(usage));
  return {
    promptTokens: sum(sizes),
    cacheReadTokens: sum(calls.map(({ usage }) => usage.cacheRead)),
    peakTokens: peakOf(sizes),
    cost: sum(calls.map(({ usage: { cost } }) => Math.max(0, cost.total - cost.output))),
  };
}

function headlineOf(stock: SimulatedTotals, planned: SimulatedTotals, folds: number, isPriced: boolean): string {
  if (stock.promptTokens === 0) return "No call on this branch was billed, so there is nothing to compare.";
  const [before, after] = isPriced ? [stock.cost, planned.cost] : [stock.weight, planned.weight];
  const amount = (cost: number): string => (isPriced ? dollars(cost) : `the price of ${whole(cost)} uncached tokens`);
  if (folds === 0 && before === after) {
    return `Plimsoll would not have folded this session, so its simulated input cost is the same: ${amount(after)}.`;
  }
  const difference = `${percent(Math.abs(before - after), before)} ${after <= before ? "less" : "more"}`;
  const alone = isPriced ? dollars(before) : whole(before);
  const cause =
    folds > 0 && after > before
      ? " A fold starts the cache afresh and adds the recall tools, and these calls did not earn that back."
      : "";
  return `With Plimsoll, simulated input costs ${difference}: ${amount(after)} against ${alone} for Pi alone, with ${counted(folds, "fold")}.${cause}`;
}

function assumptionsOf({ trial, rankingNotice, recorded: { catalogue } }: SessionReplay, models: Model[]): string[] {
  const lifetimes = [...new Set(models.map((model) => duration(cacheLifetimeOf(model))))].join(" or ");
  return [
    "The replies and tool results are the recorded ones. A model that was shown less might have read a file again, and that is not counted.",
    "Token counts use what this session's own usage shows of its models' tokenizers.",
    trial.cacheNeverExpires
      ? "The prompt cache never expires."
      : `Calls are made at the recorded times, and the prompt cache expires after ${lifetimes} unused.`,
    "Pi alone compacts as it nears the window, and pays for the summary call's input. Plimsoll cancels those compactions. One that was made with room to spare stays in both, at no cost.",
    ...(models.some(({ contextWindow }) => contextWindow < BASELINE.reserve + BASELINE.kept)
      ? ["In so small a window Pi alone compacts every few calls once it is full, so its figure is rough."]
      : []),
    ...(rankingNotice ? [rankingNotice] : []),
    "Replies and cache warming are left out of every total.",
    ...models.map(({ key, prices, contextWindow }) => {
      const window = `a window of ${whole(contextWindow)} tokens`;
      if (!catalogue.find(key)) return `${key} is in no catalogue. It is given ${window}, and no price.`;
      if (prices.input === 0) return `${key} has ${window} and no price.`;
      const cache = prices.cacheRead > 0 ? "" : " It lists no cache price, so a cached token is taken to cost a tenth.";
      return `${key} has ${window}, at today's price of ${dollars(prices.input)} a million.${cache}`;
    }),
  ];
}
