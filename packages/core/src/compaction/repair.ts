import type { Point } from "./points.ts";
import { quotedValues, type SourceCheck } from "./quoted-values.ts";

/** Takes the quoting off each value that is not in the source, and says so beside it. */
export function withoutInventions(points: Point[], isInSource: SourceCheck): { points: Point[]; unquoted: number } {
  let unquoted = 0;
  const repaired = points.map(({ heading, text }) => {
    // With its bullet, as it will be read later: a line that starts with backticks would open a fence.
    let line = `- ${text}`;
    // One value at a time, as taking quotes away changes how the others pair up.
    for (;;) {
      const invented = quotedValues(line, isInSource).find(({ inSource }) => !inSource);
      if (!invented) return { heading, text: line.slice(2) };
      unquoted++;
      const bare = invented.value.replace(/[`"“”„«»「」]/g, "");
      line = `${line.slice(0, invented.start)}${bare} (unverified)${line.slice(invented.end)}`;
    }
  });
  return { points: repaired, unquoted };
}
