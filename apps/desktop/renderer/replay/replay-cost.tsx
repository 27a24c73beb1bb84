import type { ReplayView } from "@plimsoll/inspector/api/replay-views";
import type { ReactNode } from "react";
import { BasisLabel } from "../components/basis-label.tsx";
import { ScrollRegion } from "../components/scroll-region.tsx";
import { formatShare, formatTokens } from "../format/numbers.ts";
import { formatCost } from "../quality/figure-text.ts";

/** The recorded input cost beside the two simulated ones, and what those assume. */
export function ReplayCost({ replay }: { replay: ReplayView }): ReactNode {
  const rows = [
    { name: "Recorded", basis: "reported", ...replay.recorded },
    { name: "Pi alone", basis: "simulated", ...replay.stock },
    { name: "With Plimsoll", basis: "simulated", ...replay.planned },
  ] as const;
  return (
    <ScrollRegion className="cost-tab" label="Cost">
      <section className="cost-column replay-cost">
        <h2 className="ruled-title">Input cost</h2>
        <table className="table">
          <thead>
            <tr>
              <td />
              <th className="number">Cost</th>
              <th className="number">Prompt tokens</th>
              <th className="number">Cached</th>
              <th className="number">Largest call</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ name, basis, cost, promptTokens, cacheReadTokens, peakTokens }) => (
              <tr key={name}>
                <th scope="row">
                  {name} <BasisLabel basis={basis} />
                </th>
                <td className="number">{formatCost({ cost, calls: replay.calls.length })}</td>
                <td className="number">{formatTokens(promptTokens)}</td>
                <td className="number">{formatShare(cacheReadTokens, promptTokens)}</td>
                <td className="number">{formatTokens(peakTokens)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        <p className="muted">
          Compare the two simulated rows. The recording also paid its own day’s prices, and for cache misses that the
          simulation cannot foresee.
        </p>
      </section>
      <section className="cost-column replay-cost">
        <h2 className="ruled-title">Assumptions</h2>
        <ul>
          {replay.assumptions.map((assumption) => (
            <li key={assumption}>{assumption}</li>
          ))}
        </ul>
      </section>
    </ScrollRegion>
  );
}
