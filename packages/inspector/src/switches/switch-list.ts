import { ADVICE } from "@plimsoll/core/switches/failure-advice";
import { type ModelStep, modelChanges } from "@plimsoll/core/switches/model-changes";
import { sum } from "@plimsoll/core/usage/apportion";
import { counted, dollars } from "@plimsoll/core/usage/figures";
import { NO_MODEL } from "@plimsoll/pi/session/messages";
import type { AnalysedCall } from "../session/call-analysis.ts";
import type { EntryRecord } from "../session/open-session-records.ts";
import type { SessionAnalysis } from "../session/session-analysis.ts";
import { type Failure, failuresAmong } from "./failures.ts";
import type { SwitchesView, SwitchRow } from "./switch-views.ts";

export interface Switch {
  /** The `model_change` entry, or else the first reply. */
  record: EntryRecord;
  from: string;
  to: string;
  lastCall: AnalysedCall | undefined;
  /** Until the next change. */
  calls: AnalysedCall[];
}

export function switchesOn(analysis: SessionAnalysis, branch: readonly EntryRecord[]): Switch[] {
  const calls = new Map(analysis.callsOn(branch).map((call) => [call.record.id, call]));
  const steps = branch.flatMap((record): (ModelStep & { record: EntryRecord; call?: AnalysedCall })[] => {
    const call = calls.get(record.id);
    if (call) return call.model === NO_MODEL ? [] : [{ kind: "call", model: call.model, record, call }];
    return record.type === "model_change" && record.model ? [{ kind: "choice", model: record.model, record }] : [];
  });
  return modelChanges(steps).map((change) => ({
    record: change.step.record,
    from: change.from,
    to: change.step.model,
    lastCall: change.lastCall?.call,
    calls: change.calls.flatMap(({ call }) => call ?? []),
  }));
}

export function switchesView(analysis: SessionAnalysis, leafId?: string): SwitchesView {
  const switches = switchesOn(analysis, analysis.session.tree.branchThrough(leafId));
  const judged = switches.map((each) => ({
    ...each,
    failure: failuresAmong(analysis, each.calls).find(({ answeredBefore }) => answeredBefore === 0),
    lost: each.calls.find(({ miss }) => miss?.cause === "modelSwitch")?.miss?.cost,
  }));
  return { headline: headlineOf(judged), switches: judged.map(rowOf) };
}

interface Judged extends Switch {
  failure: Failure | undefined;
  /** What the lost cache cost. */
  lost: number | undefined;
}

/** Whether the model that was called really changed. The user may pass through others and come back. */
function tookEffect({ to, lastCall, calls }: Switch): boolean {
  return calls.length > 0 && lastCall !== undefined && lastCall.model !== to;
}

function rowOf(judged: Judged): SwitchRow {
  const { record, from, to, calls, lastCall } = judged;
  const [call, afterCall] = [calls[0]?.number ?? null, lastCall?.number ?? null];
  return { entryId: record.id, from, to, time: record.time, call, afterCall, ...verdictOf(judged) };
}

function verdictOf(judged: Judged): Pick<SwitchRow, "tone" | "verdict"> {
  const { calls, failure, lost, lastCall } = judged;
  if (failure) return { tone: "danger", verdict: "Failed" };
  if (calls.length === 0) return { tone: "neutral", verdict: "No call followed" };
  if (!tookEffect(judged)) return { tone: "neutral", verdict: lastCall ? "Changed back" : "First model" };
  if (lost !== undefined) return { tone: "warning", verdict: lost > 0 ? `Cost ${dollars(lost)}` : "Cache lost" };
  const isAnswered = calls.some(({ record }) => record.outcome === "complete");
  return isAnswered ? { tone: "success", verdict: "Worked" } : { tone: "neutral", verdict: "Interrupted" };
}

function headlineOf(switches: readonly Judged[]): string {
  const { length } = switches;
  if (length === 0) return "The model never changed on this branch.";
  const opening = `The model changed ${["once", "twice"][length - 1] ?? counted(length, "time")}`;
  const failures = switches.flatMap(({ failure }) => failure ?? []);
  const latest = failures.at(-1);
  if (latest) {
    const which = failures.length > 1 ? `${failures.length} switches failed, the last` : "The switch";
    const verb = failures.length > 1 ? "" : " failed";
    return `${opening}. ${which} at call ${latest.call.number}${verb} because ${ADVICE[latest.cause].reason}.`;
  }
  if (!switches.some(tookEffect)) return `${opening}, but every call went to the same one.`;
  const lost = sum(switches.map((each) => each.lost ?? 0));
  return `${opening}, and no switch failed.${lost > 0 ? ` The lost cache cost an estimated ${dollars(lost)}.` : ""}`;
}
