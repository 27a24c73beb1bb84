import { type Branch, type Exchange, handleOf } from "../history/branch.ts";
import { joinLines, quote, type Rope, type Source, sourceOf, splitLines, textOfRope } from "../history/quote.ts";
import { ARTIFACT_TOOL, isRecallTool } from "../recall/tools.ts";
import type { ChosenText } from "../working-set/selection.ts";
import { bothEnds, type CountTokens, charactersIn, fenced, firstLine } from "./excerpt.ts";
import { type Section, sizeOf } from "./fold.ts";
import { describeCall, subjectOf } from "./ledger.ts";

/** Absent while the model has no tool to search artifacts with. */
export interface ArtifactRules {
  maxInlineToolResultChars: number;
  excerptChars: number;
}

/** After this many calls the model has taken what it wanted from an output, and its line in the ledger will do. */
const RECENT_STEPS = 8;

const HEADING_TOKENS = 100;
const LEAST_CHARACTERS = 200;
const ERROR_LINE = { pattern: /\b(?:\w*error|fail(?:ed|ure)?|fatal|panic|exception)\b/i, characters: 160, share: 0.4 };

export const SEARCH_HINT = `${ARTIFACT_TOOL.name} searches all of it`;

/** Excerpts of the oversized results just before `end`, but for file text. The newest get the room. */
export function largeResults(
  branch: Branch,
  { end, chosen, rules }: { end: number; chosen: ChosenText[]; rules: ArtifactRules | undefined },
  tokens: number,
  count: CountTokens,
): Section[] {
  if (!rules) return [];
  const sections: Section[] = [];
  const subjects = new Set<string>();
  const since = branch.stepAt(branch.length) - RECENT_STEPS;
  let left = tokens;
  for (let at = branch.length - 1; at >= 0 && branch.stepAt(at) >= since; at--) {
    const exchange = branch.exchangeAt(at);
    // A later run of the same command makes this output stale.
    if (!exchange || subjects.has(subjectOf(exchange))) continue;
    subjects.add(subjectOf(exchange));
    const output = sourceOf(exchange.result);
    if (at >= end || output.text.length <= rules.maxInlineToolResultChars || isHeldElsewhere(exchange, chosen))
      continue;
    const characters = Math.min(rules.excerptChars, charactersIn(output.text, left - HEADING_TOKENS, count));
    if (characters < LEAST_CHARACTERS) break;
    const heading = [`${handleOf(at)} Excerpt of `, ...describeCall(exchange)];
    const rope = [
      ...heading,
      ` (${output.text.length} characters; ${SEARCH_HINT}):\n`,
      ...excerptOf(output, characters),
    ];
    const section: Section = { kind: "artifact", at, shortened: true, rope };
    if (sizeOf([section], count) > left) continue;
    left -= sizeOf([section], count);
    sections.unshift(section);
  }
  return sections;
}

function isHeldElsewhere({ call, resultAt }: Exchange, chosen: ChosenText[]): boolean {
  if (call.name === "read" || isRecallTool(call.name)) return true;
  return chosen.some(({ excerpts }) =>
    excerpts.some(({ fragment, from, to }) => fragment.lines.slice(from, to).some(({ seenAt }) => seenAt === resultAt)),
  );
}

/** The head and the tail, and then the first lines between them that speak of errors. */
function excerptOf(output: Source, characters: number): Rope {
  const edge = (characters * (1 - ERROR_LINE.share)) / 2;
  const errors = new Map<string, Rope>();
  let used = 0;
  for (const line of splitLines(quote(output))) {
    if (line.end < edge / 2 || line.start > output.text.length - edge / 2) continue;
    if (!ERROR_LINE.pattern.test(textOfRope([line]))) continue;
    const start = firstLine(line, ERROR_LINE.characters);
    const text = textOfRope(start);
    if (errors.has(text)) continue;
    if (used + text.length > characters * ERROR_LINE.share) break;
    errors.set(text, start);
    used += text.length + 1;
  }
  const ends = fenced(bothEnds(output, characters - used));
  return errors.size === 0
    ? ends
    : [...ends, "\nLines in it about errors:\n", ...fenced(joinLines([...errors.values()]))];
}
