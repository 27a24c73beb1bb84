import type { ReactNode } from "react";
import { Sparkline } from "../components/sparkline.tsx";

/** Without a least height for the scale, the flat curve of a tiny session would look like a full window. */
const LEAST_TOKENS = 60_000;

export function ContextCurve(props: { values: readonly number[]; width: number; height: number }): ReactNode {
  return <Sparkline {...props} leastPeak={LEAST_TOKENS} />;
}
