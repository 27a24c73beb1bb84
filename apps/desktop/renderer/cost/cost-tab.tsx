import "./cost-tab.css";
import type { CallPoint, CostView } from "@plimsoll/inspector/api/session-views";
import { memo, type ReactNode, useMemo } from "react";
import { useApi } from "../api/use-api.ts";
import { BasisLabel } from "../components/basis-label.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { Loaded } from "../components/states.tsx";
import { formatCount, formatMoney, formatShare, formatTokens } from "../format/numbers.ts";
import type { TabProps } from "../session/tabs.ts";
import { CacheMisses } from "./cache-misses.tsx";
import { type Branch, CallLink } from "./call-link.tsx";
import { Findings } from "./findings.tsx";

const PART_LABELS: Record<keyof CostView["parts"], string> = {
  cacheRead: "Reading the cache",
  cacheWrite: "Writing the cache",
  input: "Uncached input",
  output: "Replies",
  other: "Summaries and other calls",
};

export function CostTab({ session, route: { key, leaf } }: TabProps): ReactNode {
  const query = useApi("cost", { key, leafId: leaf }, { keepPrevious: true });
  const branch = useMemo(() => ({ key, leaf }), [key, leaf]);
  return <Loaded query={query}>{(cost) => <BranchCost cost={cost} calls={session.calls} branch={branch} />}</Loaded>;
}

interface BranchCostProps {
  cost: CostView;
  calls: CallPoint[];
  branch: Branch;
}

const BranchCost = memo(function BranchCost({ cost, calls, branch }: BranchCostProps): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <section className="cost-tab" aria-label="Cost" tabIndex={0}>
      <p className="cost-answer">{cost.headline}</p>
      <div className="cost-column">
        {cost.total > 0 && <Spend cost={cost} />}
        <CacheMisses misses={cost.misses} cached={cost.cacheReadTokens > 0} branch={branch} />
      </div>
      <div className="cost-column">
        <Findings findings={cost.findings} calls={calls} branch={branch} />
        {cost.total > 0 && <CostliestCalls calls={calls} branch={branch} />}
      </div>
    </section>
  );
});

function Spend({ cost }: { cost: CostView }): ReactNode {
  const parts = Object.entries(PART_LABELS)
    .map(([part, label]) => ({ label, amount: cost.parts[part as keyof CostView["parts"]] }))
    .filter(({ amount }) => amount > 0)
    .sort((a, b) => b.amount - a.amount);
  return (
    <section>
      <h2>
        Where the money went <BasisLabel basis="reported" />
      </h2>
      <table className="table cost-parts">
        <tbody>
          {parts.map(({ label, amount }) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              <td className="cost-bar">
                <div style={{ width: `${(100 * amount) / cost.total}%` }} />
              </td>
              <td className="number faint">{formatShare(amount, cost.total)}</td>
              <td className="number">{formatMoney(amount)}</td>
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">This branch</th>
            <td className="faint" colSpan={2}>
              {formatShare(cost.cacheReadTokens, cost.promptTokens)} of {formatTokens(cost.promptTokens)} prompt tokens
              cached
            </td>
            <td className="number">{formatMoney(cost.total)}</td>
          </tr>
        </tfoot>
      </table>
    </section>
  );
}

function CostliestCalls({ calls, branch }: { calls: CallPoint[]; branch: Branch }): ReactNode {
  const costliest = calls.filter(({ cost }) => cost > 0).sort((a, b) => b.cost - a.cost);
  return (
    <section>
      <h2>
        Calls by cost <BasisLabel basis="reported" />
      </h2>
      <ShowMore rows={costliest} first={6}>
        {(shown) => (
          <table className="table">
            <thead>
              <tr>
                <th>Call</th>
                <th className="number">Prompt</th>
                <th className="number">Cached</th>
                <th className="number">Reply</th>
                <th className="number">Cost</th>
              </tr>
            </thead>
            <tbody>
              {shown.map((call) => (
                <tr key={call.number}>
                  <td>
                    <CallLink branch={branch} call={call.number} />
                  </td>
                  <td className="number">{formatCount(call.tokens)}</td>
                  <td className="number">{formatShare(call.cacheReadTokens, call.tokens)}</td>
                  <td className="number">{formatCount(call.outputTokens)}</td>
                  <td className="number">{formatMoney(call.cost)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </ShowMore>
    </section>
  );
}
