import { createHash } from "node:crypto";
import type { Feedback } from "@plimsoll/core/ranking/labels";
import type { Entry } from "./entry.ts";
import { asFields, asText } from "./fields.ts";

/** The `customType` of the entries that hold it. */
export const RANKING_FEEDBACK = "plimsoll-ranking-feedback-v1";
const DS4_FEEDBACK = "ds4-context-ranking-feedback-v1";

export const FEEDBACK_LABELS = ["useful", "irrelevant"] as const;

export interface StoredFeedback {
  entryId: string;
  label: (typeof FEEDBACK_LABELS)[number];
}

/** What the user said on a branch, in order. Of DS4's, only that on retrieved history names something that we rank. */
export function feedbackIn(branch: readonly Entry[]): Feedback[] {
  let calls = 0;
  let byHash: Map<string, string> | undefined;
  return branch.flatMap((entry) => {
    if (entry.message?.role === "assistant") calls++;
    if (entry.type !== "custom") return [];
    const { label, entryId, labelSource, candidateKeyHash } = asFields(entry.raw.data);
    let target = entry.customType === RANKING_FEEDBACK ? asText(entryId) : undefined;
    if (entry.customType === DS4_FEEDBACK && labelSource === "feedback") {
      byHash ??= new Map(branch.map(({ id }) => [createHash("sha256").update(`retrieval:${id}`).digest("hex"), id]));
      target = byHash.get(asText(candidateKeyHash));
    }
    const isLegible = FEEDBACK_LABELS.some((known) => known === label);
    return target && isLegible ? { entryId: target, useful: label === "useful", calls } : [];
  });
}
