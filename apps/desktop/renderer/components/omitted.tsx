import type { ReactNode } from "react";
import { countOf } from "../format/numbers.ts";

/** Follows a text that may have been cut for the screen. */
export function Omitted({ characters }: { characters: number }): ReactNode {
  return characters > 0 && <p className="omitted faint">{countOf(characters, "more character")} not shown here.</p>;
}
