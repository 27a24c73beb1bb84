import type { CallPoint, PlanView } from "@plimsoll/inspector/api/session-views";
import type { ReactNode } from "react";
import { Badge } from "../components/badge.tsx";
import { countOf, formatCount, formatTokens } from "../format/numbers.ts";
import { LIMITS } from "../theme/limits.ts";

const SOURCES: Record<PlanView["source"], { label: string; meaning: string }> = {
  journal: { label: "As sent", meaning: "Rendered from Plimsoll’s journal of this call" },
  replay: { label: "Simulated plan", meaning: "What Plimsoll would have sent; no model was called" },
  reconstructed: { label: "Reconstructed", meaning: "Worked out from the session file, with no record of the request" },
};

/** Where a call's items come from. */
export function SourceBadge({ plan }: { plan: PlanView | undefined }): ReactNode {
  const source = plan?.source ?? "reconstructed";
  return (
    <Badge tone={source === "reconstructed" ? "neutral" : "accent"} title={SOURCES[source].meaning}>
      {SOURCES[source].label}
    </Badge>
  );
}

/** A planned call's limits, its estimate against the outcome, and why it folded. */
export function PlanFacts({ call, plan }: { call: CallPoint; plan: PlanView }): ReactNode {
  const { origin, samples } = plan.calibration;
  const outcome = call.basis === "estimated" ? "" : `, ${call.basis} ${formatCount(call.tokens)}`;
  const fold = plan.foldedBecause && `Folded: ${plan.foldedBecause}`;
  return (
    <p className="plan-facts">
      {LIMITS.map(({ name, label, color, meaning }) => (
        <span key={name} className="plan-limit number" style={{ borderColor: `var(${color})` }} title={meaning}>
          {label} {formatTokens(plan[name])}
        </span>
      ))}
      <span className="number" title={`The calibration had learned from ${countOf(samples, "call")}`}>
        Estimated {formatCount(call.estimatedTokens)}
        {outcome} ({origin} calibration)
      </span>
      {fold && (
        <strong className="truncate" title={fold}>
          {fold}
        </strong>
      )}
    </p>
  );
}

/** Ticks over a bar that spans `tokens`. */
export function LimitTicks({ plan, tokens }: { plan: PlanView; tokens: number }): ReactNode {
  return LIMITS.map(({ name, color }) => (
    <i key={name} style={{ left: `${(100 * plan[name]) / tokens}%`, background: `var(${color})` }} />
  ));
}
