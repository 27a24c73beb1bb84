import type { Branch } from "@plimsoll/core/history/branch";
import type { AssistantMessage } from "@plimsoll/core/history/message";
import { itemsOfPart, type ManifestItem } from "@plimsoll/core/planner/manifest";
import type { Plan } from "@plimsoll/core/planner/plan";
import { requestParts } from "@plimsoll/core/planner/request";
import type { Request } from "../session/call-analysis.ts";
import type { OpenSession } from "../session/open-session.ts";
import type { EntryRecord } from "../session/open-session-records.ts";
import type { RequestPiece } from "../session/request-pieces.ts";

/** A call that the planner made, in Pi or in a replay. */
export interface PlannedCall
  extends Pick<Plan, "layout" | "length" | "budget" | "cause" | "estimatedTokens" | "calibration"> {
  /** The history as it stood at the call, perhaps with later messages after its first `length`. */
  branch: Branch;
  /** False if the history no longer measures what it did when the call was made. */
  exact: boolean;
  /** In a replay: what stands in for the recorded figures. */
  simulated?: Pick<AssistantMessage, "model" | "usage">;
}

/** Knows the plans of a session's calls. */
export interface PlanSource {
  /** For the reply at a place on a path. `lost` means that it was planned, but its request cannot be rendered. */
  planOf(path: readonly EntryRecord[], position: number): PlannedCall | "lost" | undefined;
}

/** The pieces of a planned request, or only those that it adds if it extends `previous`. */
export function plannedPieces(
  session: OpenSession,
  { branch, layout, length }: PlannedCall,
  model: string,
  previous: PlannedCall | undefined,
): Request {
  const parts = requestParts(branch, layout, length);
  const sameFold = previous?.layout.foldId === layout.foldId;
  const before = sameFold ? requestParts(previous.branch, previous.layout, previous.length) : [];
  const extendsPrevious =
    sameFold &&
    before.every(({ kind, message }, at) => parts[at]?.kind === kind && parts[at].message.id === message.id);
  const items = parts.slice(extendsPrevious ? before.length : 0).flatMap((p) => itemsOfPart(branch, layout, p, model));
  const promptRecorded = parts[0]?.message.role === "system" && !parts[0].message.unrecorded;
  return { pieces: items.map((item) => pieceOfItem(session, item, model)), extendsPrevious, promptRecorded };
}

export function pieceOfItem(session: OpenSession, item: ManifestItem, model: string): RequestPiece {
  const { key, measures, message, section, status } = item;
  const entry = section ? undefined : session.tree.get(key);
  const isCounted = message.role === "assistant" && message.model === model && status === "kept";
  const outputTokens = isCounted ? message.usage.output : undefined;
  return { key, measures, outputTokens, part: entry ? { entry, checkpoint: false, edit: null } : null, item };
}
