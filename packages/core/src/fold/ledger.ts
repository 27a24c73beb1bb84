import { type Branch, type Exchange, handleOf, isSent } from "../history/branch.ts";
import { joinLines, quote, type Rope, sourceOf, textOfRope } from "../history/quote.ts";
import type { KnownFile } from "../working-set/known-file.ts";
import { bothEnds, type CountTokens, fenced, firstLine, takeWithin } from "./excerpt.ts";
import type { Section, SectionKind } from "./fold.ts";

const CHARACTERS = { call: 160, outcome: 100, remark: 500, error: 900 };

/** A failure this many calls old has been dealt with some other way, or abandoned. */
const ERROR_STEPS = 30;

const EARLIER_STEPS = 8;

const FILE_TOOL = /^(?:read|edit|write)$/;

/** A path with a folder and an extension, at the start of a line or after Git's status letters. */
const LISTED_PATH = /^(?:[ A-Z?]{2} )?([\w@.~-]{0,100}\/[\w@./-]{1,300}\.[A-Za-z]\w{0,9})(?=:|$)/gm;
const LISTING_MESSAGES = 120;

/** What a search prints when it finds nothing. That is an answer, not an error. */
export const NOTHING_FOUND = /^(?:\(no output\))?\s*Command exited with code 1$/;

/** A tool call on one line: its name and its chief argument. */
export function describeCall({ reply, block, call }: Pick<Exchange, "reply" | "block" | "call">): Rope {
  const chief = ["command", "path", "file_path"].find((name) => typeof call.arguments[name] === "string");
  const isPlain = chief === "command" || (chief !== undefined && FILE_TOOL.test(call.name));
  const argument = sourceOf(reply, isPlain ? `${block}.${chief}` : `${block}`);
  const characters = chief?.endsWith("path") ? 2 * CHARACTERS.call : CHARACTERS.call;
  return [quote(sourceOf(reply, `${block}#name`)), " ", ...firstLine(quote(argument), characters)];
}

function listed(kind: SectionKind, heading: string, lines: Rope[]): Section[] {
  return lines.length === 0 ? [] : [{ kind, rope: [`${heading}\n`, ...fenced(joinLines(lines))] }];
}

/** What the model said and did before `end`, as far back as fits. */
export function steps(branch: Branch, end: number, skip: Set<number>, tokens: number, count: CountTokens): Section[] {
  // An earlier turn's answer tells what its steps came to, so the list starts not long before the current request.
  const since = branch.stepAt(Math.min(end, branch.requestAt)) - EARLIER_STEPS;
  function* newestFirst(): Generator<Rope> {
    for (let at = end - 1; at >= 0 && branch.stepAt(at) >= since; at--) {
      const message = branch.at(at);
      const exchange = branch.exchangeAt(at);
      if (exchange) yield [`${handleOf(at)} `, ...describeCall(exchange), ...outcomeOf(exchange)];
      else if (message.role === "user") yield [`${handleOf(at)} (the user wrote)`];
      else if (message.role === "assistant" && isSent(message) && !skip.has(at)) {
        const said = sourceOf(message);
        if (said.text.trim()) yield [`${handleOf(at)} You: `, ...bothEnds(said, CHARACTERS.remark)];
      }
    }
  }
  return listed("steps", "Your latest steps, oldest first:", takeWithin(newestFirst(), tokens, count).reverse());
}

/** The commands that the model ran before `end`, each with its latest outcome, as far back as fits. */
export function commands(branch: Branch, end: number, tokens: number, count: CountTokens): Section[] {
  function* newestFirst(): Generator<Rope> {
    const seen = new Set<string>();
    for (let at = end - 1; at >= 0; at--) {
      const exchange = branch.exchangeAt(at);
      if (typeof exchange?.call.arguments.command !== "string" || seen.has(subjectOf(exchange))) continue;
      seen.add(subjectOf(exchange));
      yield [`${handleOf(at)} `, ...describeCall(exchange), ...outcomeOf(exchange)];
    }
  }
  return listed("steps", "Latest first:", takeWithin(newestFirst(), tokens, count));
}

function outcomeOf({ call, result }: Exchange): Rope {
  const output = sourceOf(result);
  if (result.isError) return NOTHING_FOUND.test(output.text) ? [" → exit 1, no output"] : [" → failed"];
  if (FILE_TOOL.test(call.name)) return [];
  const text = output.text.trimEnd();
  const lines = text.split("\n").length;
  return lines > 1 ? [` → ${lines} lines`] : [" → ", ...firstLine(quote(output), CHARACTERS.outcome)];
}

/** The files that the model read or changed and whose text the fold does not show, the most recently used first. */
export function otherFiles(
  files: KnownFile[],
  tokens: number,
  count: CountTokens,
  heading = "Other files that you used, latest first:",
): Section[] {
  const lines = files
    .filter((file) => file.usedAt >= 0)
    .sort((a, b) => b.usedAt - a.usedAt)
    .map(
      (file): Rope => [...file.path.spelling, ` ${file.modifiedAt >= 0 ? "changed" : "read"} ${handleOf(file.usedAt)}`],
    );
  return listed("files", heading, takeWithin(lines, tokens, count));
}

/** Paths that this turn's listings and searches turned up and that the model has not opened, the latest first. */
export function unopenedPaths(
  branch: Branch,
  files: KnownFile[],
  end: number,
  tokens: number,
  count: CountTokens,
): Section[] {
  const opened = files.filter((file) => file.usedAt >= 0);
  const seen = new Set(opened.map((file) => textOfRope(file.path.spelling)));
  function* newestFirst(): Generator<Rope> {
    for (let at = end - 1; at > branch.requestAt && at >= end - LISTING_MESSAGES; at--) {
      const exchange = branch.exchangeAt(at);
      if (!exchange || exchange.result.isError || FILE_TOOL.test(exchange.call.name)) continue;
      const output = sourceOf(exchange.result);
      for (const { 1: path = "", index, 0: match } of output.text.matchAll(LISTED_PATH)) {
        if (!seen.has(path)) yield [quote(output, index + match.length - path.length, index + match.length)];
        seen.add(path);
      }
    }
  }
  return listed(
    "files",
    "Paths that your commands listed and that you have not opened:",
    takeWithin(newestFirst(), tokens, count),
  );
}

/** Recent failures that no later success of the same command, or on the same file, has closed. */
export function openErrors(branch: Branch, end: number, tokens: number, count: CountTokens): Section[] {
  function* newestFirst(): Generator<Rope> {
    const settled = new Set<string>();
    const since = branch.stepAt(branch.length) - ERROR_STEPS;
    for (let at = branch.length - 1; at >= 0 && branch.stepAt(at) >= since; at--) {
      const exchange = branch.exchangeAt(at);
      if (!exchange) continue;
      const subject = subjectOf(exchange);
      const output = exchange.result.isError && at < end && !settled.has(subject) && sourceOf(exchange.result);
      settled.add(subject);
      if (!output || NOTHING_FOUND.test(output.text)) continue;
      yield [`${handleOf(at)} `, ...describeCall(exchange), "\n", ...bothEnds(output, CHARACTERS.error)];
    }
  }
  const errors = takeWithin(newestFirst(), tokens, count).reverse();
  return listed("openErrors", "Failures that you have not yet seen succeed:", errors);
}

/** Running a command again with its output trimmed differently is still the same attempt. */
export function subjectOf({ call }: Exchange): string {
  const { command, path = call.arguments.file_path } = call.arguments;
  if (typeof command === "string") return (command.split(/ 2>&1| \| /)[0] ?? "").trim();
  return typeof path === "string" ? path : call.name;
}
