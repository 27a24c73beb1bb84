/** The labels and scores of a session's calls. All that judges a recorded session starts here. */

import type { Settings } from "@plimsoll/core/config/schema";
import type { AssistantMessage } from "@plimsoll/core/history/message";
import type { RequestPart } from "@plimsoll/core/planner/layout";
import { requestParts } from "@plimsoll/core/planner/request";
import { type CallScore, Scorer, type SentCall, sentCallOf } from "@plimsoll/core/quality/call-score";
import { type CallLabels, Hindsight } from "@plimsoll/core/quality/hindsight";
import { recordedFacts } from "@plimsoll/core/quality/recorded-call";
import type { Ranker } from "@plimsoll/core/ranking/contest";
import type { ReplayedCall } from "@plimsoll/core/replay/replay";
import { calibrationFor, type Meter } from "@plimsoll/core/tokens/meter";
import { callsOn } from "@plimsoll/pi/session/context";
import type { Side } from "../api/quality-views.ts";
import { replayBranch } from "../replay/branch-replay.ts";
import type { EntryRecord } from "../session/open-session-records.ts";
import type { SessionAnalysis } from "../session/session-analysis.ts";

/** Each branch is planned from its root, so their number is bounded. */
const MOST_BRANCHES = 32;

/** A side, with the settings that it comes to in one session's folder. */
export type Contender =
  | Extract<Side, { kind: "recorded" }>
  | (Omit<Extract<Side, { kind: "replay" }>, "set"> & { settings: Settings; ranker?: Ranker });

export interface ScoredCall {
  record: EntryRecord;
  labels: CallLabels;
  /** One for each contender. */
  scores: CallScore[];
}

/** Each call once: first those on the branch that Pi would resume, then what each older branch adds. */
export function* scoredCalls(
  analysis: SessionAnalysis,
  contenders: readonly Contender[],
  agentDir: string,
): Generator<ScoredCall> {
  const { tree } = analysis.session;
  const scored = new Set<EntryRecord>();
  let branches = 0;
  for (const leaf of tree.leaves().toReversed()) {
    const branch = tree.pathTo(leaf.id);
    const last = branch.findLast(({ callNumber }) => callNumber);
    if (!last || scored.has(last)) continue;
    if (++branches > MOST_BRANCHES) return;
    for (const call of scoreBranch(analysis, branch, contenders, agentDir)) {
      if (!scored.has(call.record)) yield call;
      scored.add(call.record);
    }
  }
}

function* scoreBranch(
  analysis: SessionAnalysis,
  branch: readonly EntryRecord[],
  contenders: readonly Contender[],
  agentDir: string,
): Generator<ScoredCall> {
  const { session } = analysis;
  const hindsight = new Hindsight();
  const meter = analysis.meterAfter(branch);
  const sides = contenders.map((contender) => ({
    scorer: new Scorer(hindsight),
    calls:
      contender.kind === "recorded"
        ? callsAsRecorded(analysis, branch, meter)
        : callsAsReplayed(replayBranch(analysis, branch, contender.settings, contender, agentDir), meter),
  }));
  for (const labels of hindsight.follow(session.load(branch).flatMap(({ message }) => message ?? []))) {
    const scores = sides.map(({ scorer, calls }) => scorer.score(labels, calls.next().value as SentCall));
    yield { record: session.tree.get(labels.reply.id) as EntryRecord, labels, scores };
  }
}

function* callsAsReplayed(replayed: Iterable<ReplayedCall>, meter: Meter): Generator<SentCall> {
  for (const call of replayed) yield sentCallOf(call, calibrationFor(meter, call.plan.model.key));
}

/** From its journal if the extension planned a call, and otherwise as Pi builds it. */
function* callsAsRecorded(
  analysis: SessionAnalysis,
  branch: readonly EntryRecord[],
  meter: Meter,
): Generator<SentCall> {
  const { session, catalogue } = analysis;
  const native: RequestPart[] = [];
  let held = 0;
  for (const context of callsOn(branch)) {
    if (context.unchanged < held) [native.length, held] = [0, 0];
    for (const part of context.parts.slice(held)) {
      const message = session.messageOf(part);
      if (message) native.push({ kind: "stored", message });
    }
    held = context.parts.length;

    const { model, plan, planLost } = analysis.call(context.call.callNumber ?? 0);
    yield {
      ...recordedFacts(session.body(context.call).message as AssistantMessage, catalogue.find(model), plan),
      parts: plan ? requestParts(plan.branch, plan.layout, plan.length) : planLost ? undefined : native,
      calibration: calibrationFor(meter, model),
    };
  }
}
