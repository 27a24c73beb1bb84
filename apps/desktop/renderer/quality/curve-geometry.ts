import type { Figures } from "@plimsoll/core/quality/metrics";
import { scaleLinear } from "d3-scale";
import type { Size } from "../components/use-size.ts";
import { formatTokens } from "../format/numbers.ts";

export const MARGIN = { left: 48, right: 32, top: 24, bottom: 40 };

interface Tick {
  at: number;
  label: string;
}

interface CurveGeometry {
  costTitle: string;
  costTicks: Tick[];
  /** Where Pi alone is, simulated as the points are. */
  stockX: number;
  recallTicks: Tick[];
  /** In pixels. Undefined for figures that have no place on these axes. */
  place(figures: Figures): { x: number; y: number } | undefined;
}

/** Cost runs from zero. Recall starts near its lowest value, since the points differ by little. */
export function curveGeometry(points: readonly Figures[], recorded: Figures, { width, height }: Size): CurveGeometry {
  const isPriced = points.some(({ cost }) => cost > 0);
  const costOf = ({ cost, weight }: Figures): number => (isPriced ? cost : weight);
  const all = [...points, recorded];
  const lowest = Math.min(0.96, ...all.flatMap(({ rates }) => rates.evidence.value ?? []));
  const stock = (isPriced ? points[0]?.stockCost : points[0]?.stockWeight) ?? 0;
  const x = scaleLinear([0, Math.max(stock, ...all.map(costOf))], [MARGIN.left, width - MARGIN.right]).nice(5);
  const y = scaleLinear([Math.max(0, lowest - 0.005), 1], [height - MARGIN.bottom, MARGIN.top]).nice(4);
  // With as many decimals as tell the ticks apart.
  const costLabel = isPriced ? x.tickFormat(5, "$,f") : formatTokens;
  return {
    costTitle: isPriced ? "Input cost" : "Input cost, in uncached tokens",
    stockX: x(stock),
    costTicks: x.ticks(5).map((tick) => ({ at: x(tick), label: costLabel(tick) })),
    recallTicks: y.ticks(4).map((tick) => ({ at: y(tick), label: `${Math.round(tick * 100)}%` })),
    place(figures): ReturnType<CurveGeometry["place"]> {
      const recall = figures.rates.evidence.value;
      return recall === null || costOf(figures) === 0 ? undefined : { x: x(costOf(figures)), y: y(recall) };
    },
  };
}
