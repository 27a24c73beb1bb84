import type { ReactNode } from "react";

/** A short piece of a line, for the legend and the card. `color` names a theme colour. */
export function CurveKey({ color, dash = [] }: { color: string; dash?: number[] }): ReactNode {
  return (
    <svg width="12" height="11" aria-hidden="true">
      <path d="M0 5.5H12" stroke={`var(${color})`} strokeWidth="1.5" strokeDasharray={dash.join(" ")} />
    </svg>
  );
}
