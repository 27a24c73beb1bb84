import type { CompactionView, PromptSize } from "@plimsoll/inspector/api/compaction-views";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { BasisLabel } from "../components/basis-label.tsx";
import { formatCount, formatMoney } from "../format/numbers.ts";
import { href } from "../routing/route.ts";
import type { Branch } from "../session/call-link.tsx";

export function CompactionFacts({ view, branch }: { view: CompactionView; branch: Branch }): ReactNode {
  const { before, after, cost, author } = view;
  return (
    <dl className="compaction-facts">
      <div>
        <dt>Tokens</dt>
        <dd>
          <Size size={before} branch={branch} />
          <ArrowRight role="img" aria-label="to" />
          <Size size={after} branch={branch} />
        </dd>
      </div>
      <div>
        <dt>Summary cost</dt>
        <dd>{cost.summary === null ? "none recorded" : <Cost amount={cost.summary} basis="reported" />}</dd>
      </div>
      {cost.cache > 0 && (
        <div>
          <dt>Cache miss</dt>
          <dd>
            <Cost amount={cost.cache} basis="estimated" />
          </dd>
        </div>
      )}
      <div>
        <dt>Written by</dt>
        <dd>{author}</dd>
      </div>
    </dl>
  );
}

function Size({ size: { tokens, basis, call }, branch }: { size: PromptSize; branch: Branch }): ReactNode {
  return (
    <>
      {call ? (
        <a className="link number" title={`What call ${call} held`} href={href({ screen: "session", ...branch, call })}>
          {formatCount(tokens)}
        </a>
      ) : (
        <span className="number">{formatCount(tokens)}</span>
      )}{" "}
      <BasisLabel basis={basis} />
    </>
  );
}

function Cost({ amount, basis }: { amount: number; basis: PromptSize["basis"] }): ReactNode {
  return (
    <>
      <span className="number">{formatMoney(amount)}</span> <BasisLabel basis={basis} />
    </>
  );
}
