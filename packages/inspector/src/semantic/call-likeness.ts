import type { Settings } from "@plimsoll/core/config/schema";
import type { LikenessOf } from "@plimsoll/core/retrieval/fusion";
import type { HistoryDocument } from "@plimsoll/core/retrieval/history-index";
import { parseRequest } from "@plimsoll/core/retrieval/query";
import { likenessIn } from "@plimsoll/core/semantic/history-vectors";
import { recordedClearance } from "../managed/recorded-filter.ts";
import type { SessionAnalysis } from "../session/session-analysis.ts";
import type { SessionTarget } from "../workers/session-queries.ts";
import { heldLikenesses } from "./held-semantics.ts";
import type { Shortfall } from "./semantic-status.ts";

interface CallSubject extends Pick<SessionTarget, "agentDir" | "env"> {
  analysis: SessionAnalysis;
  call: number;
  settings: Settings;
  /** In place of the one that the call went to. */
  model: string | undefined;
}

/** The second ranking for the retrieval tab, over what a call's model may see. */
export async function callLikeness(
  { analysis, call, model, settings, agentDir, env = {} }: CallSubject,
  query: string,
  fromId: string | undefined,
): Promise<Shortfall & { likeness?: LikenessOf<HistoryDocument> }> {
  if (parseRequest(query).isFiller) return {};
  const { session, catalogue } = analysis;
  const { record, model: recorded } = analysis.call(call);
  const { policy } = recordedClearance(model ?? recorded, catalogue, settings);
  const subject = { session, agentDir, settings, path: session.tree.pathTo(record.id).slice(0, -1), policy };
  const { likenesses, ...shortfall } = await heldLikenesses({ subject, query, fromId, env });
  return { likeness: likenesses && likenessIn(likenesses), ...shortfall };
}
