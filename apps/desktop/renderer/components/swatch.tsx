import type { ReactNode } from "react";

/** A key to a colour, such as `kindColor(kind)`. The text beside it carries the meaning. */
export function Swatch({ color }: { color: string }): ReactNode {
  return <span className="swatch" style={{ background: color }} />;
}
