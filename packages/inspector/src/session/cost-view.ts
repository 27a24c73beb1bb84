import { billedPromptTokens } from "@plimsoll/core/history/message";
import { sum } from "@plimsoll/core/usage/apportion";
import { counted, dollars, percent } from "@plimsoll/core/usage/figures";
import type { CacheMissView, CostView } from "../api/session-views.ts";
import type { AnalysedCall } from "./call-analysis.ts";
import { findingsOf } from "./findings.ts";
import type { SessionAnalysis } from "./session-analysis.ts";
import { costOf } from "./session-view.ts";

const CALL_PARTS = ["input", "cacheRead", "cacheWrite", "output"] as const;

export function costView(analysis: SessionAnalysis, leafId?: string): CostView {
  const branch = analysis.session.tree.branchThrough(leafId);
  const calls = analysis.callsOn(branch);
  const figures = {
    total: costOf(branch),
    parts: partsOf(calls, costOf(branch.filter(({ callNumber }) => callNumber === null))),
    promptTokens: sum(calls.map(({ usage }) => billedPromptTokens(usage))),
    cacheReadTokens: sum(calls.map(({ usage }) => usage.cacheRead)),
    misses: calls.flatMap(missOf),
  };
  const findings = findingsOf({ session: analysis.session, calls, total: figures.total });
  return { headline: headlineOf(figures, calls.length), ...figures, findings };
}

/** A provider's own total outranks the parts, which Pi prices from its catalogue. */
function partsOf(calls: readonly AnalysedCall[], other: number): CostView["parts"] {
  const parts = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, other };
  for (const { cost } of calls.map(({ usage }) => usage)) {
    const priced = sum(CALL_PARTS.map((part) => cost[part]));
    if (priced === 0) parts.other += cost.total;
    else for (const part of CALL_PARTS) parts[part] += (cost[part] * cost.total) / priced;
  }
  return parts;
}

function missOf({ miss, number, record }: AnalysedCall): CacheMissView[] {
  if (!miss) return [];
  const { tokens, cost, cause, explanation } = miss;
  return [{ call: number, entryId: record.id, time: record.startedAt, tokens, cost, cause, explanation }];
}

function headlineOf(figures: Omit<CostView, "headline" | "findings">, calls: number): string {
  const { total, misses, cacheReadTokens } = figures;
  if (calls === 0) return "This branch has no calls yet.";
  const spend = total > 0 ? `cost ${dollars(total)}` : `${calls === 1 ? "has" : "have"} no recorded cost`;
  const opening = `${counted(calls, "call")} ${spend}.`;
  if (misses.length === 0 && cacheReadTokens === 0) return `${opening} Nothing was read from a prompt cache.`;
  if (misses.length === 0) {
    return `${opening} The cache was never lost, and served ${percent(cacheReadTokens, figures.promptTokens)} of the prompt tokens.`;
  }
  const lost = sum(misses.map(({ cost }) => cost));
  const subject = counted(misses.length, "cache miss", "cache misses");
  return lost > 0
    ? `${opening} Of that, ${dollars(lost)} (${percent(lost, total)}) went on ${subject}.`
    : `${opening} ${subject} had ${counted(sum(misses.map(({ tokens }) => tokens)), "token")} processed again.`;
}
