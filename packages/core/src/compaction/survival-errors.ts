import { NOTHING_FOUND, subjectOf } from "../fold/ledger.ts";
import type { Exchange } from "../history/branch.ts";
import { textOf } from "../history/message.ts";
import { type Fate, fateOfText, type HeldText } from "./survival-text.ts";

/** `text` is the line that says what went wrong. `resolved`: the same command, or one on the same file, later worked. */
export type ErrorSurvival = Fate & { entryId: string; text: string; resolved: boolean };

const INTERRUPTED = /(?:^|\n)(?:Command|Operation) aborted$/;
/** The most telling first. */
const FAILURE_LINES = [
  /\b\w*(?:error|exception)\b(?: \w+|\[\w+\])?:/i,
  /^[×✖✗] |^not ok |\b(?:FAIL|fatal:|panic)/,
  /\b(?:error|failed)\b/i,
];
/** A test that fails again takes another time, and is still the same failure. */
const DURATION = / \(?[\d.]+ ?m?s\)?$/;
/** A longer line is minified code or data. */
const MAX_LINE = 600;

/** The failures among `replaced`, each once. `kept` follows them, and may show one resolved. */
export function errorSurvival(
  replaced: readonly Exchange[],
  kept: readonly Exchange[],
  held: readonly HeldText[],
): ErrorSurvival[] {
  const succeeded = new Set(kept.filter(({ result }) => !result.isError).map(attemptOf));
  const errors = new Map<string, ErrorSurvival>();
  for (const exchange of replaced.toReversed()) {
    const { result } = exchange;
    if (!result.isError) {
      succeeded.add(attemptOf(exchange));
      continue;
    }
    const output = textOf(result).trim();
    if (output === "" || NOTHING_FOUND.test(output) || INTERRUPTED.test(output)) continue;
    const text = failureLine(output).replace(DURATION, "");
    if (errors.has(text)) continue;
    const resolved = succeeded.has(attemptOf(exchange));
    errors.set(text, { entryId: result.id, text, resolved, ...fateOfText(text, held) });
  }
  return [...errors.values()].reverse();
}

/** Reading a file does not mend a failed edit of it. */
function attemptOf(exchange: Exchange): string {
  return `${exchange.call.name === "write" ? "edit" : exchange.call.name} ${subjectOf(exchange)}`;
}

function failureLine(output: string): string {
  const lines = output.split("\n").flatMap((line) => (line.length > MAX_LINE ? [] : line.trim() || []));
  const telling = FAILURE_LINES.map((pattern) => lines.find((line) => pattern.test(line)));
  return telling.find(Boolean) ?? lines[0] ?? output.slice(0, MAX_LINE);
}
