import { handleOf } from "../history/branch.ts";
import type { Level } from "../privacy/levels.ts";
import type { Point } from "./points.ts";

/** Text in the message at `at` that a summariser may not read. */
export interface Withholding {
  at: number;
  level: Level;
}

const OPENING = "Added by a program: the user's privacy settings kept text from this summary's writer, in ";
const MOST_HANDLES = 12;

/** A later model may be allowed that text. This tells it that the summary lacks something, and where to look. */
export function withholdingPoints(withheld: readonly Withholding[]): Point[] {
  const handles = [...new Set(withheld.map(({ at }) => handleOf(at)))];
  const more = handles.length > MOST_HANDLES ? ` and ${handles.length - MOST_HANDLES} more` : "";
  const text = `${OPENING}${handles.slice(0, MOST_HANDLES).join(", ")}${more}.`;
  return handles.length === 0 ? [] : [{ heading: "Errors / Risks", text }];
}

export function isWithholdingPoint({ text }: Point): boolean {
  return text.startsWith(OPENING);
}
