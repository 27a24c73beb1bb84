import type { SideView } from "@plimsoll/inspector/api/quality-views";
import type { ReactNode } from "react";
import { BasisLabel } from "../components/basis-label.tsx";

/** A side's colour and name, and whether it is simulated. */
export function SideKey({ sides, index }: { sides: SideView[]; index: number }): ReactNode {
  const { side, label } = sides[index] as SideView;
  return (
    <span className="quality-key" data-side={index}>
      <span className="swatch" />
      <span className="truncate" title={label}>
        {label}
      </span>
      {side.kind === "replay" && <BasisLabel basis="simulated" />}
    </span>
  );
}
