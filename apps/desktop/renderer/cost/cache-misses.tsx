import type { CacheMissView } from "@plimsoll/inspector/api/session-views";
import type { ReactNode } from "react";
import { BasisLabel } from "../components/basis-label.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { formatCount, formatMoney } from "../format/numbers.ts";
import { formatDateTime } from "../format/time.ts";
import { type Branch, CallLink } from "../session/call-link.tsx";

interface CacheMissesProps {
  misses: CacheMissView[];
  /** Whether any call read from a cache. */
  cached: boolean;
  branch: Branch;
}

export function CacheMisses({ misses, cached, branch }: CacheMissesProps): ReactNode {
  if (misses.length === 0) {
    return (
      <section>
        <h2 className="ruled-title">Cache misses</h2>
        <p className="cost-none">{cached ? "The cache was never lost." : "No call reported reading from a cache."}</p>
      </section>
    );
  }
  return (
    <section>
      <h2 className="ruled-title">
        Cache misses <BasisLabel basis="estimated" />
      </h2>
      <ShowMore rows={misses.toSorted((a, b) => b.cost - a.cost || b.tokens - a.tokens)} first={12}>
        {(shown) => (
          <table className="table">
            <thead>
              <tr>
                <th>Call</th>
                <th>Likely cause</th>
                <th className="number">Billed again</th>
                <th className="number">Extra cost</th>
              </tr>
            </thead>
            <tbody>
              {shown.map((miss) => (
                <tr key={miss.call}>
                  <td title={formatDateTime(miss.time)}>
                    <CallLink branch={branch} call={miss.call} />
                  </td>
                  <td className="muted">{miss.explanation}</td>
                  <td className="number">{formatCount(miss.tokens)}</td>
                  <td className="number">{formatMoney(miss.cost)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </ShowMore>
    </section>
  );
}
