import type { ReactNode } from "react";
import type { Size } from "../components/use-size.ts";

/** Without a least height for the scale, the flat curve of a tiny session would look like a full window. */
const LEAST_TOKENS = 60_000;

/** The shape of a session's prompt sizes. It is decoration: put the figure beside it. */
export function ContextCurve({ values, width, height }: Size & { values: readonly number[] }): ReactNode {
  const series = values.length === 1 ? [...values, ...values] : values;
  const peak = Math.max(LEAST_TOKENS, ...series);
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
