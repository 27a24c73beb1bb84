import type { ReactNode } from "react";
import type { CURVES } from "./plan-layers.ts";

/** A short piece of a curve, for the legend and the card. */
export function CurveKey({ curve }: { curve: (typeof CURVES)[number] }): ReactNode {
  return (
    <svg width="12" height="11" aria-hidden="true">
      <path d="M0 5.5H12" stroke={`var(${curve.color})`} strokeWidth="1.5" strokeDasharray={curve.dash.join(" ")} />
    </svg>
  );
}
