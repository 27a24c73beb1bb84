import type { Figures, Metric, Rate } from "@plimsoll/core/quality/metrics";
import type { QualityView } from "@plimsoll/inspector/api/quality-views";
import type { ReactNode } from "react";
import { BasisLabel } from "../components/basis-label.tsx";
import { countOf, formatCount } from "../format/numbers.ts";
import { formatCost, formatRate } from "./figure-text.ts";
import { SideKey } from "./side-key.tsx";

const GROUP_TITLES: Record<Metric["group"], string> = {
  recall: "Recall",
  context: "The context",
  budget: "Use of each budget",
};

/** Each side's leading figures. */
export function SideCards({ view: { sides, totals } }: { view: QualityView }): ReactNode {
  return (
    <div className="quality-cards">
      {[...sides.entries()].map(([index, { side }]) => {
        const figures = totals[index] as Figures;
        const { part, whole } = figures.rates.evidence;
        return (
          <div key={index}>
            <SideKey sides={sides} index={index} />
            <dl>
              <Figure name="Evidence recall" value={formatRate(figures.rates.evidence)}>
                {whole > 0 && `${formatCount(whole - part)} of ${formatCount(whole)} missed`}
              </Figure>
              <Figure name="Input cost" value={formatCost(figures)}>
                {side.kind === "recorded" ? (
                  <BasisLabel basis="reported" />
                ) : (
                  figures.stockCost > 0 && `Pi alone ${formatCost({ ...figures, cost: figures.stockCost })}`
                )}
              </Figure>
              <Figure name="Cache hits" value={formatRate(figures.rates.cacheHits)}>
                {figures.folds > 0 && countOf(figures.folds, "fold")}
              </Figure>
            </dl>
          </div>
        );
      })}
    </div>
  );
}

function Figure({ name, value, children }: { name: string; value: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt className="muted">{name}</dt>
      <dd className="quality-figure number" data-absent={!/\d/.test(value)}>
        {value}
      </dd>
      <dd className="faint">{children}</dd>
    </div>
  );
}

export function RateMeter({ rate, side }: { rate: Rate; side: number }): ReactNode {
  if (rate.value === null) return <span className="faint">{formatRate(rate)}</span>;
  return (
    <span className="quality-meter" data-side={side} title={`${formatCount(rate.part)} of ${formatCount(rate.whole)}`}>
      <span>
        <span style={{ width: `${100 * Math.min(rate.value, 1)}%` }} />
      </span>
      {formatRate(rate)}
    </span>
  );
}

/** One group of the metrics, side by side. */
function Measures({ view, group }: { view: QualityView; group: Metric["group"] }): ReactNode {
  const { sides, metrics, totals } = view;
  return (
    <table className="table quality-measures" aria-label={GROUP_TITLES[group]}>
      <thead>
        <tr>
          <th className="quality-title">{GROUP_TITLES[group]}</th>
          {[...sides.keys()].map((index) => (
            <th key={index}>
              <SideKey sides={sides} index={index} />
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {metrics
          .filter((metric) => metric.group === group)
          .map(({ name, label, meaning, better }) => (
            <tr key={name}>
              <th scope="row" className="truncate" title={better ? `${meaning}; ${better} is better` : meaning}>
                {label} <span className="faint">{meaning}</span>
              </th>
              {[...totals.entries()].map(([side, { rates }]) => (
                <td key={side} className="number">
                  <RateMeter rate={rates[name]} side={side} />
                </td>
              ))}
            </tr>
          ))}
      </tbody>
    </table>
  );
}

/** What follows the leading figures on both the screen and the tab. */
export function AllMeasures({ view }: { view: QualityView }): ReactNode {
  return (
    <>
      <Measures view={view} group="recall" />
      <Measures view={view} group="context" />
      <Measures view={view} group="budget" />
      <section aria-label="How to read this">
        <h2 className="quality-title">How to read this</h2>
        <ul className="quality-notes">
          {view.assumptions.map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      </section>
    </>
  );
}
