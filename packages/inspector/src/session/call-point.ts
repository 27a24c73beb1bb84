import type { TokensByKind } from "@plimsoll/core/history/content-kind";
import type { Catalogue } from "@plimsoll/pi/catalogue/catalogue";
import { NO_MODEL } from "@plimsoll/pi/session/messages";
import type { CallMark, CallPoint, ModelView } from "../api/session-views.ts";
import { planViewOf } from "../managed/plan-view.ts";
import type { PlannedCall } from "../managed/planned-call.ts";
import type { AnalysedCall } from "./call-analysis.ts";

/** The default of Pi's `compaction.reserveTokens`. */
const PI_RESERVE = 16_384;

export function callPointOf(call: AnalysedCall): CallPoint {
  const { record, attribution, usage, plan } = call;
  return {
    number: call.number,
    entryId: record.id,
    time: record.startedAt,
    model: call.model,
    tokens: attribution.tokens,
    basis: plan?.simulated ? "simulated" : attribution.provisional ? "estimated" : "reported",
    byKind: presentKinds(attribution.byKind),
    estimatedTokens: call.predicted,
    cacheReadTokens: usage.cacheRead,
    unlistedTokens: usage.unlisted,
    outputTokens: usage.output,
    cost: usage.cost.total,
    marks: marksOf(call),
    plan: plan && planViewOf(plan),
  };
}

export function presentKinds(byKind: TokensByKind): TokensByKind {
  return Object.values(byKind).includes(0)
    ? Object.fromEntries(Object.entries(byKind).filter(([, tokens]) => tokens > 0))
    : byKind;
}

export function modelViewOf(catalogue: Catalogue, model: string, plan?: PlannedCall): ModelView {
  if (plan) return { contextWindow: plan.budget.window, reserve: plan.budget.outputReserve };
  return { contextWindow: catalogue.find(model)?.contextWindow || null, reserve: PI_RESERVE };
}

function marksOf(call: AnalysedCall): CallMark[] {
  const { compacted, record, miss } = call;
  const marks: CallMark[] = [];
  if (compacted) marks.push("compaction");
  if (call.plan?.cause) marks.push("fold");
  if (switchesModel(call)) marks.push("switch");
  if (record.outcome === "error") marks.push("error");
  if (miss) marks.push("cacheMiss");
  return marks;
}

function switchesModel({ model, previous }: AnalysedCall): boolean {
  if (model === NO_MODEL) return false;
  let before = previous;
  while (before?.model === NO_MODEL) before = before.previous;
  return before !== undefined && before.model !== model;
}
