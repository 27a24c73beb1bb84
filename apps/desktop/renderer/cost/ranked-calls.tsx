import type { CallPoint } from "@plimsoll/inspector/api/session-views";
import { ArrowDown } from "lucide-react";
import type { ReactNode, Ref } from "react";
import { BasisLabel } from "../components/basis-label.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { formatCount, formatMoney } from "../format/numbers.ts";
import { type Branch, CallLink } from "../session/call-link.tsx";

export type Measure = "Cached" | "Not cached" | "Reply" | "Cost";

const MEASURES: Record<Measure, (call: CallPoint) => number> = {
  Cached: (call) => call.cacheReadTokens,
  "Not cached": (call) => call.tokens + (call.unlistedTokens ?? 0) - call.cacheReadTokens,
  Reply: (call) => call.outputTokens,
  Cost: (call) => call.cost,
};
const COLUMNS = Object.keys(MEASURES) as Measure[];

interface RankedCallsProps {
  calls: CallPoint[];
  branch: Branch;
  by: Measure;
  onRank(by: Measure): void;
  ref: Ref<HTMLElement>;
}

/** The calls behind the spend, largest first. */
export function RankedCalls({ calls, branch, by, onRank, ref }: RankedCallsProps): ReactNode {
  const ranked = calls.filter(({ basis }) => basis === "reported").sort((a, b) => MEASURES[by](b) - MEASURES[by](a));
  return (
    <section ref={ref} tabIndex={-1} className="ranked-calls">
      <h2 className="ruled-title">
        Calls <BasisLabel basis="reported" />
      </h2>
      <ShowMore rows={ranked} first={8}>
        {(shown) => (
          <table className="table">
            <thead>
              <tr>
                <th>Call</th>
                {COLUMNS.map((column) => (
                  <th key={column} className="number" aria-sort={column === by ? "descending" : undefined}>
                    <button type="button" onClick={() => onRank(column)}>
                      {column === by && <ArrowDown />}
                      {column}
                    </button>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map((call) => (
                <tr key={call.number}>
                  <td>
                    <CallLink branch={branch} call={call.number} />
                  </td>
                  {COLUMNS.map((column) => (
                    <td key={column} className="number">
                      {(column === "Cost" ? formatMoney : formatCount)(MEASURES[column](call))}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </ShowMore>
    </section>
  );
}
