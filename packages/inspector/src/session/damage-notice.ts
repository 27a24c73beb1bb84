import type { Problem } from "@plimsoll/pi/session/problems";

/** For the entry on `line`, whose link was repaired. The damage is on that line, or it is the last before it. */
export function damageNotice(problems: readonly Problem[], line: number): string {
  const damage = problems.findLast((problem) => problem.line <= line);
  const place = damage && damage.kind !== "tooManyProblems" ? `at line ${damage.line}` : `at or before line ${line}`;
  return `The file is damaged ${place}. On resume, Pi would lose the history before it.`;
}
