import "./controls.css";
import type { ReactNode } from "react";

interface SparklineProps {
  values: readonly number[];
  width?: number;
  height?: number;
  /** A series that stays under this is drawn as low as it is. */
  leastPeak?: number;
}

/** The shape of a series, from zero to its own peak. It is decoration: put the figure beside it. */
export function Sparkline({ values, width = 56, height = 16, leastPeak = 1 }: SparklineProps): ReactNode {
  const series = values.length === 1 ? [...values, ...values] : values;
  const peak = Math.max(leastPeak, ...series);
  const points = series
    .map((value, index) => `${(index / (series.length - 1)) * width},${height - 1 - (value / peak) * (height - 2)}`)
    .join(" ");
  return (
    <svg className="sparkline" width={width} height={height} aria-hidden="true">
      <polygon points={`0,${height} ${points} ${width},${height}`} />
      <polyline points={points} />
    </svg>
  );
}
