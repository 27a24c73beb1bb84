/** The sentence that a switch's report opens with. */

import { counted } from "@plimsoll/core/usage/figures";
import type { AnalysedCall } from "../session/call-analysis.ts";
import type { Draft } from "./draft.ts";
import type { Failure } from "./failures.ts";
import type { Moment } from "./moment.ts";
import type { Switch } from "./switch-list.ts";
import type { SwitchReport } from "./switch-views.ts";

type Answer = Pick<SwitchReport, "headline" | "tone" | "notes">;
type Drafts = [stock: Draft, planned: Draft | null];

export function whatIfAnswer({ to }: Moment, call: AnalysedCall, drafts: Drafts): Answer {
  if (call.model === to) {
    return {
      headline: `Call ${call.number} did go to ${to}. Choose another model to compare.`,
      tone: "neutral",
      notes: [],
    };
  }
  return {
    headline: `Had call ${call.number} gone to ${to}, ${forecastOf(drafts)}.`,
    tone: drafts[0].findings.fit.tone,
    notes: [],
  };
}

export function recordedAnswer(change: Switch, failures: readonly Failure[], drafts: Drafts): Answer {
  const { to, calls, lastCall, record } = change;
  const notes = record.type === "model_change" ? [] : [UNRECORDED];
  const [first] = calls;
  if (!first) {
    const headline = `${to} was chosen, but no call went to it.`;
    return { headline, tone: "neutral", notes: lastCall ? [`Had one gone, ${forecastOf(drafts)}.`] : [] };
  }
  const failed = new Set(failures.map(({ call }) => call));
  const answered = calls.filter((call) => call.record.outcome === "complete" && !failed.has(call));
  const failure = failures.find(({ answeredBefore }) => answeredBefore === 0);
  if (failure) {
    const sequel = answered[0] ? `It first answered at call ${answered[0].number}.` : "It never answered in full.";
    const planned = drafts[1]?.gist && SIZE_CAUSES.has(failure.cause) ? [`Plimsoll ${drafts[1].gist}.`] : [];
    const headline = `The switch to ${to} failed at call ${failure.call.number}.`;
    return { headline, tone: "danger", notes: [[sequel, ...planned].join(" "), ...notes] };
  }
  if (answered.length === 0) return { headline: `Each call to ${to} was interrupted.`, tone: "neutral", notes };
  if (!lastCall)
    return { headline: `${to} was chosen before the first call, so nothing was lost.`, tone: "success", notes };
  if (lastCall.model === to) {
    return { headline: `The choice came back to ${to} before any other model was called.`, tone: "success", notes };
  }
  const headline = `The switch to ${to} at call ${first.number} worked, and it answered ${counted(answered.length, "call")}.`;
  return { headline, tone: "success", notes };
}

const UNRECORDED = "No entry records this choice. A router, an extension or the command line may have made it.";

/** The failures that a smaller request avoids. */
const SIZE_CAUSES = new Set<Failure["cause"]>(["overflow", "outputLimit"]);

function forecastOf([stock, planned]: Drafts): string {
  return `Pi alone ${stock.gist}${planned ? `; Plimsoll ${planned.gist}` : ""}`;
}
