import type { Basis } from "@plimsoll/inspector/api/session-views";
import type { ReactNode } from "react";

const MEANINGS: Record<Basis, string> = {
  reported: "Recorded in the session file when the call was made",
  estimated: "Worked out by Plimsoll from the session file",
  simulated: "From planning the session again; no model was called",
};

/** Says where the figure beside it comes from. */
export function BasisLabel({ basis }: { basis: Basis }): ReactNode {
  return (
    <span className="basis-label" title={MEANINGS[basis]}>
      {basis}
    </span>
  );
}
