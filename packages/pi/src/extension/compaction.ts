import type { SessionBeforeCompactEvent, SessionBeforeCompactResult } from "@earendil-works/pi-coding-agent";
import { budgetFor } from "@plimsoll/core/budget/budget";
import { plainSummary } from "@plimsoll/core/compaction/plain-summary";
import { tokensOf } from "@plimsoll/core/tokens/calibration";
import { measureText } from "@plimsoll/core/tokens/measure";
import type { LiveSession } from "./live-session.ts";

/** After a provider refuses a request as too long, the retry is at most this share of it. */
const AFTER_OVERFLOW = 0.6;

/** Pi's threshold is about its own, untrimmed context, so it is ignored. Its other compactions get a summary of ours. */
export function beforeCompaction(
  session: LiveSession,
  { reason, preparation, branchEntries }: SessionBeforeCompactEvent,
): SessionBeforeCompactResult | undefined {
  if (!session.isPlanning()) return undefined;
  if (reason === "threshold") return { cancel: true };

  const { planner } = session.managed;
  const refused = reason === "overflow" ? planner.lastCall() : undefined;
  if (refused) planner.requestFold(Math.floor(refused.estimatedTokens * AFTER_OVERFLOW));

  const { firstKeptEntryId, tokensBefore } = preparation;
  const workspace = planner.workspace();
  const kept = branchEntries.slice(branchEntries.findIndex(({ id }) => id === firstKeptEntryId));
  const end = kept.map(({ id }) => workspace.branch.positionOf(id)).find((at) => at !== undefined);
  const model = session.adapter.currentModel();
  const { calibration } = planner.calibration(model.key);
  const { shares } = budgetFor(model, session.settings());
  const count = (text: string): number => tokensOf(measureText(text), calibration);
  const summary = plainSummary(workspace, end ?? workspace.branch.length, shares, count);
  return { compaction: { summary, firstKeptEntryId, tokensBefore, details: { plimsoll: { method: "plain" } } } };
}
