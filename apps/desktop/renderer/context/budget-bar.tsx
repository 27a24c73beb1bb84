import type { ContentKind } from "@plimsoll/core/history/content-kind";
import type { ContextView } from "@plimsoll/inspector/api/session-views";
import { memo, type ReactNode } from "react";
import { BasisLabel } from "../components/basis-label.tsx";
import { Swatch } from "../components/swatch.tsx";
import { countOf, formatShare, formatTokens } from "../format/numbers.ts";
import { choose } from "../routing/router.ts";
import { KIND_LABELS, kindColor, kindShares } from "../theme/kinds.ts";
import { cutOf, headroomOf } from "./headroom.ts";
import { LimitTicks, PlanFacts, SourceBadge } from "./plan-facts.tsx";

const TODAYS_WINDOW =
  "A session does not record its model's window. This is the one that Pi lists now, and it may have been smaller then.";

interface BudgetBarProps {
  context: ContextView;
  /** The branch's largest prompt, so that the scale holds still during a scrub. */
  peak: number;
  chosenKind: ContentKind | undefined;
}

/** How the model's window was spent. Its key also filters the items by kind. */
export const BudgetBar = memo(function BudgetBar({
  context: { call, model },
  peak,
  chosenKind,
}: BudgetBarProps): ReactNode {
  const shares = kindShares(call.byKind);
  const { free, reserve } = headroomOf(call.tokens, model);
  const cut = cutOf(Math.max(peak, call.tokens), model);
  const span = cut ?? call.tokens + free + reserve;
  return (
    <section className="budget" aria-label="Budget">
      <div className="budget-line">
        <SourceBadge plan={call.plan} />
        <div className="budget-bar" data-cut={cut !== undefined} aria-hidden="true">
          {shares.map(({ kind, tokens }) => (
            <span
              key={kind}
              title={`${KIND_LABELS[kind]}: ${countOf(tokens, "token")}`}
              data-dimmed={chosenKind !== undefined && kind !== chosenKind}
              style={{ flexGrow: tokens, background: kindColor(kind) }}
            />
          ))}
          {free > 0 && (
            <span title={`Free: ${countOf(free, "token")}`} style={{ flexGrow: cut ? cut - call.tokens : free }} />
          )}
          {reserve > 0 && !cut && (
            <span
              className="budget-reserve"
              title={`Reserved for the reply: ${countOf(reserve, "token")}`}
              style={{ flexGrow: reserve }}
            />
          )}
          {call.plan && <LimitTicks plan={call.plan} tokens={span} />}
        </div>
        {cut && (
          <span className="budget-cut number faint" title="The rest of the window is free, and is not drawn">
            zoomed to {formatTokens(cut)}
          </span>
        )}
        <p className="budget-total number">
          {model.contextWindow === null ? (
            `${formatTokens(call.tokens)} of an unknown window`
          ) : (
            <>
              <strong>{formatShare(call.tokens, model.contextWindow)}</strong>{" "}
              <span title={call.plan ? undefined : TODAYS_WINDOW}>
                of {call.plan ? "the" : "today’s"} {formatTokens(model.contextWindow)} window
              </span>
              <span className="faint">
                {" "}
                · {formatTokens(free)} free · {formatTokens(reserve)} reserve
              </span>
            </>
          )}
        </p>
      </div>
      <div className="budget-key">
        {shares.map(({ kind, tokens }) => (
          <button
            key={kind}
            type="button"
            className="choice"
            aria-pressed={kind === chosenKind}
            title={`${formatShare(tokens, call.tokens)} of the prompt`}
            onClick={() => choose({ kind: kind === chosenKind ? undefined : kind })}
          >
            <Swatch color={kindColor(kind)} />
            {KIND_LABELS[kind]} <span className="number">{formatTokens(tokens)}</span>
          </button>
        ))}
        <BasisLabel basis={call.basis === "simulated" ? call.basis : "estimated"} />
      </div>
      {call.plan && <PlanFacts call={call} plan={call.plan} />}
    </section>
  );
});
