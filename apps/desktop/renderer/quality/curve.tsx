import "./curve.css";
import type { CurvePoint, CurveView } from "@plimsoll/inspector/api/quality-views";
import { type ReactNode, useId } from "react";
import { Badge } from "../components/badge.tsx";
import { BasisLabel } from "../components/basis-label.tsx";
import { Button } from "../components/button.tsx";
import { Notice } from "../components/states.tsx";
import { countOf } from "../format/numbers.ts";
import { ApplyPoint } from "./apply-point.tsx";
import { CurveChart } from "./curve-chart.tsx";
import { formatCost, formatRate } from "./figure-text.ts";
import { Scoring, useScoring } from "./scoring.tsx";

/** The curve replays each call once for every point, so past this many it waits to be asked. */
const MOST_CALLS_UNASKED = 1500;

interface CurveProps {
  keys: string[] | undefined;
  calls: number;
  /** The chosen point's number, from 1. Any value at all asks for the curve. */
  point: string | undefined;
  onPoint(point: string): void;
}

export function Curve({ keys, calls, point, onPoint }: CurveProps): ReactNode {
  const isWanted = point !== undefined || calls <= MOST_CALLS_UNASKED;
  const job = useScoring("qualityCurve", isWanted ? { keys } : undefined);
  return (
    <section className="quality-curve" aria-label="Cost against recall">
      <h2 className="quality-title">
        Cost against recall <BasisLabel basis="simulated" />
      </h2>
      {isWanted ? (
        <Scoring job={job}>{({ output }) => <Points curve={output} point={point} onPoint={onPoint} />}</Scoring>
      ) : (
        <p className="spread quality-offer muted">
          See what smaller and larger budgets would cost and recall. It replays {countOf(calls, "call")} several times.
          <Button onClick={() => onPoint("current")}>Plot the curve</Button>
        </p>
      )}
    </section>
  );
}

function Points({ curve, point, onPoint }: { curve: CurveView } & Pick<CurveProps, "point" | "onPoint">): ReactNode {
  const name = useId();
  const { points, failures } = curve;
  const chosen = points[Number(point) - 1] ?? points.find(({ isCurrent }) => isCurrent);
  const choose = (next: CurvePoint): void => onPoint(String(points.indexOf(next) + 1));
  if (!chosen || chosen.figures.rates.evidence.value === null) {
    return (
      <p className="spread quality-offer muted">
        There is no curve: no reply used earlier text, so recall is not measured.
      </p>
    );
  }
  return (
    <div className="quality-points">
      {failures.length > 0 && (
        <Notice tone="warning">
          The curve leaves out {countOf(failures.length, "session")} that could not be scored.
        </Notice>
      )}
      <CurveChart curve={curve} chosen={chosen} onChoose={choose} />
      <div>
        <table className="table">
          <thead>
            <tr>
              <th>Budgets</th>
              <th className="number">Evidence recall</th>
              <th className="number">Input cost</th>
            </tr>
          </thead>
          <tbody>
            {points.map((each) => (
              <tr key={each.label} aria-current={each === chosen}>
                <th scope="row">
                  <label>
                    <input type="radio" name={name} checked={each === chosen} onChange={() => choose(each)} />
                    {each.label}
                    {!each.isEfficient && <Badge title="Another point costs no more and recalls no less">beaten</Badge>}
                  </label>
                </th>
                <td className="number">{formatRate(each.figures.rates.evidence)}</td>
                <td className="number">{formatCost(each.figures)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        <ApplyPoint key={chosen.label} point={chosen} />
      </div>
    </div>
  );
}
