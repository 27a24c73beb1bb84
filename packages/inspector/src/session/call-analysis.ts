/** One call's analysis, from the state that the calls before it on its branch left. */

import { promptTokens, type Usage } from "@plimsoll/core/history/message";
import { addMeasures, type Measure, NOTHING, sumOfKinds } from "@plimsoll/core/tokens/measure";
import { calibrationFor, type Meter, NEW_METER, predictCall, recordCall } from "@plimsoll/core/tokens/meter";
import { sum } from "@plimsoll/core/usage/apportion";
import { type Attribution, attribute, piecesOf } from "@plimsoll/core/usage/attribution";
import {
  type CacheMiss,
  type CacheState,
  cacheAfter,
  cacheMissOf,
  type Disturbance,
} from "@plimsoll/core/usage/cache-miss";
import { estimatePiece, type SizedPiece } from "@plimsoll/core/usage/piece";
import { totalOf } from "@plimsoll/core/usage/tokens-by-kind";
import type { Catalogue } from "@plimsoll/pi/catalogue/catalogue";
import type { CallContext } from "@plimsoll/pi/session/context";
import { toUsage } from "@plimsoll/pi/session/messages";
import { type PlannedCall, plannedPieces } from "../managed/planned-call.ts";
import type { OpenSession } from "./open-session.ts";
import type { EntryRecord } from "./open-session-records.ts";
import { isSystemPart, pieceOf, type RequestPiece, UNRECORDED_PIECE } from "./request-pieces.ts";

/** What stopped being sent at one call. */
export interface Removal {
  call: number;
  cause: "compaction" | "edit" | "fold";
  pieces: SizedPiece<RequestPiece>[];
  earlier: Removal | undefined;
}

export interface AnalysedCall {
  record: EntryRecord;
  number: number;
  model: string;
  usage: Usage;
  /** The call before it on its branch. */
  previous: AnalysedCall | undefined;
  /** From earlier calls alone. */
  predicted: number;
  attribution: Attribution<RequestPiece>;
  added: readonly RequestPiece[];
  /** The latest on the branch, at this call or before it. */
  removal: Removal | undefined;
  compacted: boolean;
  plan: PlannedCall | undefined;
  /** It was planned, but is analysed as if it had not been. */
  planLost: boolean;
  miss: CacheMiss | undefined;
  /** The line of the latest damage on the branch that Pi would not read past. */
  brokenAtLine: number | undefined;
}

/** What the next call's analysis needs. Too large to keep for every call. */
export interface BranchState {
  last: AnalysedCall | undefined;
  meter: Meter;
  request: Measure;
  promptRecorded: boolean;
  /** Whether the last request extends the last billed one. */
  extendsBilled: boolean;
  cache: CacheState | undefined;
  /** Since the last billed call. */
  disturbances: readonly Disturbance[];
}

export const BRANCH_START: BranchState = {
  last: undefined,
  meter: NEW_METER,
  request: NOTHING,
  promptRecorded: false,
  extendsBilled: false,
  cache: undefined,
  disturbances: [],
};

/** A call with the entries between it and the one before. `warmings` are those that refreshed the cache. */
export interface CallStep {
  context: CallContext<EntryRecord>;
  between: readonly EntryRecord[];
  warmings: readonly EntryRecord[];
  plan: PlannedCall | undefined;
  planLost: boolean;
}

export interface Request {
  /** All of the request, or its additions if it `extendsPrevious`. */
  pieces: RequestPiece[];
  extendsPrevious: boolean;
  promptRecorded: boolean;
}

export function analyseCall(
  state: BranchState,
  step: CallStep,
  { session, catalogue }: { session: OpenSession; catalogue: Catalogue },
): BranchState & { last: AnalysedCall } {
  const { call: record, rebuilt } = step.context;
  const { plan, planLost } = step;
  const bill = plan?.simulated ? { ...billOf(record), ...plan.simulated } : billOf(record);
  const { model, usage } = bill;
  const request = plan
    ? plannedPieces(
        session,
        plan,
        model,
        state.last?.model === model && rebuilt !== "edit" ? state.last.plan : undefined,
      )
    : recordedPieces(state, step.context, model);
  const start = request.extendsPrevious ? state.request : NOTHING;
  const measure = request.pieces.reduce((total, piece) => addMeasures(total, sumOfKinds(piece.measures)), start);
  const reported = promptTokens(usage) > 0;

  const metered = { model, measure, extendsLast: request.extendsPrevious && state.extendsBilled };
  const predicted = plan?.estimatedTokens ?? predictCall(state.meter, metered);
  const reply = { usage, outcome: record.outcome ?? "complete", measure: sumOfKinds(record.measures) };
  const meter = recordCall(state.meter, metered, reply);
  const tokens = reported ? promptTokens(usage) : predicted;
  const { pieces, extendsPrevious } = request;
  const call = { model, tokens, reported, pieces, extendsPrevious };
  const attribution = attribute(state.last?.attribution, call, calibrationFor(meter, model));

  const { added, removed } = extendsPrevious ? { added: pieces, removed: [] } : changeOf(state, step, pieces, model);

  const disturbances = withDisturbances(state.disturbances, step, request.promptRecorded);
  const cache = step.warmings.map(billOf).reduce(cacheAfter, state.cache);
  const keptTokens = !plan && disturbances.includes("compaction") ? tokensKept(attribution) : undefined;
  const readPrice = (catalogue.find(model)?.prices.cacheRead ?? 0) / 1e6;

  const number = record.callNumber ?? 0;
  const earlier = state.last?.removal;
  const cause = plan?.layout.fold ? "fold" : (rebuilt ?? "edit");
  const last: AnalysedCall = {
    record,
    number,
    model,
    usage,
    previous: state.last,
    predicted,
    attribution,
    added,
    removal: removed.length > 0 ? { call: number, cause, pieces: removed, earlier } : earlier,
    compacted: plan?.simulated ? plan.cause === "compaction" : rebuilt === "compaction",
    plan,
    planLost,
    miss: cacheMissOf(cache, bill, { disturbances, keptTokens }, readPrice),
    brokenAtLine: [...step.between, record].findLast(({ bridged }) => bridged)?.line ?? state.last?.brokenAtLine,
  };
  return {
    last,
    meter,
    request: measure,
    promptRecorded: request.promptRecorded,
    extendsBilled: reported || metered.extendsLast,
    cache: cacheAfter(cache, bill),
    disturbances: reported ? [] : disturbances,
  };
}

function billOf({ model, spend, startedAt }: EntryRecord): { model: string; time: number; usage: Usage } {
  return { model: model ?? "unknown", time: startedAt, usage: spend?.usage ?? toUsage(null) };
}

function recordedPieces(
  state: BranchState,
  { parts, unchanged, rebuilt }: CallContext<EntryRecord>,
  model: string,
): Request {
  const added = parts.slice(unchanged);
  const gainsPrompt = !state.promptRecorded && added.some(isSystemPart);
  const extendsPrevious = state.last?.model === model && !state.last.plan && !rebuilt && !gainsPrompt;
  const pieces = (extendsPrevious ? added : parts).map((part) => pieceOf(part, model));
  const promptRecorded = extendsPrevious ? state.promptRecorded : parts.some(isSystemPart);
  if (!extendsPrevious && !promptRecorded) pieces.unshift(UNRECORDED_PIECE);
  return { pieces, extendsPrevious, promptRecorded };
}

/** How a request that was built afresh differs from the one before. */
function changeOf(
  state: BranchState,
  step: CallStep,
  pieces: readonly RequestPiece[],
  model: string,
): { added: RequestPiece[]; removed: SizedPiece<RequestPiece>[] } {
  const before = state.last ? piecesOf(state.last.attribution) : [];
  const heldKeys = new Set(pieces.map(({ key }) => key));
  const earlierKeys = new Set(before.map(({ piece }) => piece.key));
  const dropped = before.filter(({ piece }) => (piece.part || piece.item?.section) && !heldKeys.has(piece.key));
  return {
    added: pieces.filter(({ key }) => !earlierKeys.has(key)),
    removed:
      step.context.rebuilt === "compaction" && !step.plan
        ? dropped.concat(neverSent(state, step, heldKeys, model))
        : dropped,
  };
}

/** Messages that were written and compacted between two calls, at their estimated size. */
function neverSent(
  { last, meter }: BranchState,
  { between }: CallStep,
  heldKeys: ReadonlySet<string>,
  model: string,
): SizedPiece<RequestPiece>[] {
  return (last ? [last.record, ...between] : between)
    .filter((entry) => entry.sent && !heldKeys.has(entry.id))
    .map((entry) =>
      estimatePiece(pieceOf({ entry, checkpoint: false, edit: null }, model), calibrationFor(meter, model)),
    );
}

function withDisturbances(
  earlier: readonly Disturbance[],
  { context, between, plan }: CallStep,
  promptRecorded: boolean,
): readonly Disturbance[] {
  const found: Disturbance[] = [];
  // A fold that was made because the cache was lost is not what lost it.
  if (plan?.cause && plan.cause !== "cacheLost") found.push("fold");
  if (context.rebuilt === "edit") found.push("historyEdited");
  if (context.rebuilt === "compaction" && !plan) found.push("compaction");
  for (const { changes, type, role } of between) {
    if (changes?.prompt) found.push("promptChanged");
    if (changes?.tools) found.push("toolsChanged");
    if (type === "thinking_level_change") found.push("thinkingLevel");
    if (role === "user" && !promptRecorded) found.push("blindTurn");
  }
  return found.length > 0 ? [...new Set([...earlier, ...found])] : earlier;
}

/** After a compaction, all but the summary and what came after it had been sent before. */
function tokensKept(attribution: Attribution<RequestPiece>): number {
  const pieces = piecesOf(attribution);
  const summary = pieces.find(({ piece }) => piece.part?.entry.compaction)?.piece.part?.entry;
  const isOld = ({ part }: RequestPiece): boolean =>
    !part || part.checkpoint || part.entry.offset < (summary?.offset ?? 0);
  return sum(pieces.filter(({ piece }) => isOld(piece)).map(({ byKind }) => totalOf(byKind)));
}
