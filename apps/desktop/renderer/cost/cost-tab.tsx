import "./cost-tab.css";
import type { CallPoint, CostView } from "@plimsoll/inspector/api/session-views";
import { memo, type ReactNode, useMemo, useRef, useState } from "react";
import { useApi } from "../api/use-api.ts";
import { BasisLabel } from "../components/basis-label.tsx";
import { ScrollRegion } from "../components/scroll-region.tsx";
import { Loaded } from "../components/states.tsx";
import { formatMoney, formatShare, formatTokens } from "../format/numbers.ts";
import { ReplayCost } from "../replay/replay-cost.tsx";
import type { Branch } from "../session/call-link.tsx";
import type { TabProps } from "../session/tabs.ts";
import { CacheMisses } from "./cache-misses.tsx";
import { Findings } from "./findings.tsx";
import { type Measure, RankedCalls } from "./ranked-calls.tsx";

/** `behind` ranks the calls that spent most on the part. Summaries are not among the calls. */
const PARTS: Record<keyof CostView["parts"], { label: string; behind: Measure | null }> = {
  cacheRead: { label: "Reading the cache", behind: "Cached" },
  cacheWrite: { label: "Writing the cache", behind: "Not cached" },
  input: { label: "Uncached input", behind: "Not cached" },
  output: { label: "Replies", behind: "Reply" },
  other: { label: "Summaries and other calls", behind: null },
};

export function CostTab(props: TabProps): ReactNode {
  return props.replay ? <ReplayCost replay={props.replay} /> : <RecordedCost {...props} />;
}

function RecordedCost({ session, route: { key, leaf } }: TabProps): ReactNode {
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
  const [measure, setMeasure] = useState<Measure>("Cost");
  const rankedCalls = useRef<HTMLElement>(null);
  function showCalls(by: Measure): void {
    setMeasure(by);
    rankedCalls.current?.focus();
  }
  return (
    <ScrollRegion className="cost-tab" label="Cost">
      <p className="cost-answer">{cost.headline}</p>
      <div className="cost-column">
        {cost.total > 0 && <Spend cost={cost} onShowCalls={showCalls} />}
        <CacheMisses misses={cost.misses} cached={cost.cacheReadTokens > 0} branch={branch} />
        {cost.promptTokens > 0 && (
          <RankedCalls ref={rankedCalls} calls={calls} branch={branch} by={measure} onRank={setMeasure} />
        )}
      </div>
      <div className="cost-column">
        <Findings findings={cost.findings} calls={calls} branch={branch} />
      </div>
    </ScrollRegion>
  );
});

function Spend({ cost, onShowCalls }: { cost: CostView; onShowCalls(by: Measure): void }): ReactNode {
  const parts = Object.entries(PARTS)
    .map(([part, style]) => ({ ...style, amount: cost.parts[part as keyof CostView["parts"]] }))
    .filter(({ amount }) => amount > 0)
    .sort((a, b) => b.amount - a.amount);
  return (
    <section>
      <h2 className="ruled-title">
        Where the money went <BasisLabel basis="reported" />
      </h2>
      <table className="table cost-parts">
        <tbody>
          {parts.map(({ label, behind, amount }) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              <td className="cost-bar">
                <div style={{ width: `${(100 * amount) / cost.total}%` }} />
              </td>
              <td className="number faint">{formatShare(amount, cost.total)}</td>
              <td className="number">
                {behind ? (
                  <button
                    type="button"
                    className="link"
                    title="Show the calls behind it"
                    onClick={() => onShowCalls(behind)}
                  >
                    {formatMoney(amount)}
                  </button>
                ) : (
                  formatMoney(amount)
                )}
              </td>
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
