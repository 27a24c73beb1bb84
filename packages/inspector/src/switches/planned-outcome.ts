/** The first call after a switch with Plimsoll: as it was recorded, or as the planner makes it. */

import type { RuntimeAdapter } from "@plimsoll/core/adapter/contract";
import { PRIVACY_LEVELS } from "@plimsoll/core/config/schema";
import { isSent } from "@plimsoll/core/history/branch";
import type { Model } from "@plimsoll/core/models/model";
import { FOLD_CAUSES, type Manifest, manifestOf } from "@plimsoll/core/planner/manifest";
import type { Plan } from "@plimsoll/core/planner/plan";
import { Planner } from "@plimsoll/core/planner/planner";
import { tokensOf } from "@plimsoll/core/tokens/calibration";
import { sumOfKinds } from "@plimsoll/core/tokens/measure";
import { calibrationFor } from "@plimsoll/core/tokens/meter";
import { whole } from "@plimsoll/core/usage/figures";
import type { Piece } from "@plimsoll/core/usage/piece";
import type { PlannedCall } from "../managed/planned-call.ts";
import { screenBranch, screenRequest } from "../privacy/screening.ts";
import type { SessionPrivacy } from "../privacy/session-privacy.ts";
import { replayOf } from "../replay/session-replay.ts";
import type { AnalysedCall } from "../session/call-analysis.ts";
import { presentKinds } from "../session/call-point.ts";
import { UNRECORDED_PIECE } from "../session/request-pieces.ts";
import { cacheAsBilled, cacheAt } from "./cache-effects.ts";
import { carriedPins } from "./carried-pins.ts";
import { type Draft, imagesAt, recordedSize, thinkingAt } from "./draft.ts";
import { amountOf, type Finding, finding } from "./effects.ts";
import type { Moment } from "./moment.ts";
import { withheldAt } from "./privacy-effects.ts";
import type { RequestSize } from "./switch-views.ts";

type Planned = Pick<PlannedCall, "layout" | "budget" | "cause">;

/** `calls` are the new model's, from the first. */
export function recordedPlan(privacy: SessionPrivacy, moment: Moment, calls: [AnalysedCall, ...AnalysedCall[]]): Draft {
  const [first] = calls;
  const { plan } = first;
  const request = recordedSize(first);
  const manifest = plan && manifestOf(plan.branch, plan.layout, moment.to, plan.length);
  const receipt = privacy.receiptOf(first);
  // A call with no receipt was sent its history as it is.
  const policy = receipt?.policy ?? {
    ...privacy.clearance(moment.to).policy,
    allowed: PRIVACY_LEVELS,
    redactSecrets: false,
  };
  const screened = manifest
    ? screenRequest(privacy, moment.path, policy, manifest.sent)
    : screenBranch(privacy, moment.path, policy);
  const findings = {
    fit:
      plan && manifest ? fitOf(moment, plan, manifest, request) : finding("neutral", "The plan can no longer be read."),
    cache: cacheAsBilled(calls),
    thinking: thinkingAt(moment),
    images: imagesAt(moment, manifest?.sent ?? []),
    privacy: withheldAt(privacy, moment, policy, screened, "estimated"),
  };
  return { request, findings, gist: "" };
}

/** A call that Pi made alone, as the session's replay plans it, so that every screen gives it one size. */
export async function replayedPlan(
  privacy: SessionPrivacy,
  moment: Moment,
  call: AnalysedCall,
  leafId?: string,
): Promise<Draft> {
  const replay = replayOf(privacy.analysis, privacy.agentDir, { leafId: leafId ?? call.record.id });
  const { plan, branch } = await replay.upTo(call.record.id);
  // Asking for it by number would analyse the rest of the branch, which is not planned yet.
  const planned = replay.planned.callsOn([...moment.path, call.record]).at(-1) as AnalysedCall;
  const request: RequestSize = { ...recordedSize(planned), basis: "simulated", call: null };
  return simulated(privacy, moment, plan, manifestOf(branch, plan.layout, moment.to, plan.length), request);
}

/** A call that was never made, had the planner been on at that moment. */
export function imaginedPlan(privacy: SessionPrivacy, moment: Moment, model: Model): Draft {
  const planner = plannerAt(privacy, moment, model);
  const plan = planner.plan();
  const manifest = manifestOf(planner.branch(), plan.layout, moment.to);
  const hasPrompt = manifest.sent.some(({ message }) => message.role === "system");
  const pieces: Piece[] = hasPrompt ? manifest.sent : [UNRECORDED_PIECE, ...manifest.sent];
  const { tokens, byKind } = moment.size(pieces, moment.to);
  return simulated(privacy, moment, plan, manifest, {
    tokens,
    byKind: presentKinds(byKind),
    basis: "simulated",
    call: null,
  });
}

function simulated(
  privacy: SessionPrivacy,
  moment: Moment,
  plan: Plan,
  manifest: Manifest,
  request: RequestSize,
): Draft {
  const { policy } = privacy.clearance(moment.to);
  const screened = screenRequest(privacy, moment.path, policy, manifest.sent);
  const refusal = finding(
    "danger",
    "Your message alone is larger than the window. It is never cut, so the call is not made.",
  );
  const findings = {
    fit: plan.tooLarge ? refusal : fitOf(moment, plan, manifest, request),
    cache: plan.tooLarge
      ? finding("neutral", "Nothing is billed.")
      : cacheAt(moment, request, plan.cause !== undefined),
    thinking: thinkingAt(moment),
    images: imagesAt(moment, manifest.sent),
    privacy: withheldAt(privacy, moment, policy, screened, "simulated"),
  };
  const action = plan.layout.fold ? `would fold it to ${whole(request.tokens)} tokens` : "would not need to fold";
  return { request, findings, gist: plan.tooLarge ? "would refuse the call" : action };
}

/** The real planner, on the filtered history, resuming from the session's own journal. It stores nothing. */
function plannerAt(privacy: SessionPrivacy, { path, to, meter, lastCall }: Moment, model: Model): Planner {
  const { policy } = privacy.clearance(to);
  const { messages } = privacy.filtered(path, policy);
  const { settings } = privacy;
  const adapter: RuntimeAdapter = {
    contract: "runtime-adapter-v1",
    runtimeId: "what-if",
    workingDirectory: privacy.cwd,
    snapshotHistory: () => ({ contract: "runtime-history-v1", messages }),
    currentModel: () => model,
  };
  return new Planner({
    adapter,
    journal: privacy.resumableJournal(),
    settings: () => ({ ...settings, context: { ...settings.context, mode: "managed" } }),
    storedCalibration: (key) => calibrationFor(meter, key),
    now: () => path.at(-1)?.time ?? 0,
    standingSources: lastCall?.plan && [carriedPins(lastCall.plan.layout, policy.allowed)],
  });
}

function fitOf({ meter, to }: Moment, plan: Planned, manifest: Manifest, { tokens, basis }: RequestSize): Finding {
  const spare = plan.budget.window - tokens;
  if (spare < 0) return finding("danger", `The request is ${whole(-spare)} tokens over the window.`, basis);
  if (!plan.layout.fold) return finding("success", `Everything fits, with ${whole(spare)} tokens to spare.`, basis);
  const calibration = calibrationFor(meter, to);
  const shares = manifest.leftOut.flatMap(({ entryId, message, measures }) =>
    entryId && isSent(message) ? { entryId, tokens: tokensOf(sumOfKinds(measures), calibration) } : [],
  );
  const why = whyFolded(plan, basis === "simulated");
  const text = `${why}. It leaves out ${amountOf(shares)}, which the model can recall.`;
  return finding("success", text, basis === "simulated" ? basis : "estimated", shares);
}

/** Turned on in the middle of a session, the planner also folds for reasons that have nothing to do with the switch. */
function whyFolded({ cause }: Planned, isSimulated: boolean): string {
  if (!cause) return "The last fold still fits";
  const isIncidental = isSimulated && (cause === "compaction" || cause === "historyChanged");
  return isIncidental ? "The whole history is folded" : `Folded because ${FOLD_CAUSES[cause]}`;
}
