/** Each line of a key is a secret of its own, so that part of a key is caught too and line numbers stay right. */

import { isRandom, isWords } from "./secret-values.ts";
import type { SecretMatch } from "./secrets.ts";

const BOUNDARY = /-----(BEGIN|END) ?([A-Z\d ]{0,40})-----/g;
const LONGEST_KEY = 16_000;
const RUN = /(?<!\\)[A-Za-z\d+/]+={0,2}/g;
/**
 * PEM and PGP wrap at 64 characters and OpenSSH at 70. A search, a diff or `cat -n` may put something before. Matching
 * backwards from a line's end is several times quicker than trying each place.
 */
const FULL_LINE = /(?<=(?:^|[\s:]|^-|(?:^|-)\d{1,9}-)(\+?[A-Za-z\d+/]{64}(?:[A-Za-z\d+/]{6})?)\r?)/dmy;
/** The short line that ends a key, and what may stand between it and the closing boundary. */
const LAST_LINE = /(?:\\n|(?<![\w+/\\]))([A-Za-z\d+/]{2,39}={0,2})(?:\r?\n[^\n]{0,300}|(?:\\r)?\\n| )$/d;
const NEXT_LINE = /\r?\n(?:[^\n]{0,300}?[\s:-])?([A-Za-z\d+/]{2,69}={0,2})(?=\r?$)/dmy;

interface Line {
  start: number;
  end: number;
}

export function privateKeyLines(text: string): SecretMatch[] {
  const boundaries = [...text.matchAll(BOUNDARY)];
  const found: SecretMatch[] = [];
  for (let gap = 0; gap <= boundaries.length; gap++) {
    const [before, after] = [boundaries[gap - 1], boundaries[gap]];
    const [opening, closing] = [before?.[1] === "BEGIN" ? before[2] : "", after?.[1] === "END" ? after[2] : ""];
    const [opens, closes] = [opening, closing].map((label) => label?.includes("PRIVATE KEY"));
    // A certificate or a public key.
    if ((opening || closing) && !opens && !closes) continue;
    const [first, last] = [before ? before.index + before[0].length : 0, after?.index ?? text.length];
    const from = closes && !opens ? Math.max(first, last - LONGEST_KEY) : first;
    const body = text.slice(from, opens && !closes ? Math.min(last, first + LONGEST_KEY) : last);
    const lines = opens || closes ? boundedLines(body) : unboundedLines(body);
    const ending = closes ? lastLine(body, lines.at(-1)) : nextLine(body, lines.at(-1));
    for (const { start, end } of ending ? [...lines, ending] : lines) {
      // A diff's plus sign is a base64 digit too, but makes the length wrong.
      const isMarked = body[start] === "+" && ((end - start) % 4 === 1 || end - start === 71);
      found.push({ rule: "private-key", start: from + start + Number(isMarked), end: from + end });
    }
  }
  return found;
}

function boundedLines(body: string): Line[] {
  const runs = [...body.matchAll(RUN)].filter(([run]) => run.length >= 40);
  return runs.map(({ 0: run, index }) => ({ start: index, end: index + run.length }));
}

/** The middle of a key, read with an offset or shown by a diff, is known by its wrapping alone. */
function unboundedLines(body: string): Line[] {
  const lines: Line[] = [];
  for (let from = 0, to = 0; from < body.length; from = to + 1) {
    to = body.indexOf("\n", from);
    if (to < 0) to = body.length;
    const match = to - from >= 64 ? Object.assign(FULL_LINE, { lastIndex: to }).exec(body) : null;
    if (match && isEncoded(match[1])) lines.push(capturedBy(match));
  }
  return lines;
}

/** Not hexadecimal, a path or a long name. */
function isEncoded(run = ""): boolean {
  return /[a-z]/.test(run) && (run.match(/[A-Z]/g)?.length ?? 0) >= 12 && !isWords(run);
}

function capturedBy({ indices }: RegExpExecArray, offset = 0): Line {
  const [start = 0, end = 0] = indices?.[1] ?? [];
  return { start: offset + start, end: offset + end };
}

function lastLine(body: string, previous: Line | undefined): Line | undefined {
  const from = Math.max(previous?.end ?? 0, body.length - 700);
  const match = LAST_LINE.exec(body.slice(from));
  return match && (previous || isKeyEnding(match[1])) ? capturedBy(match, from) : undefined;
}

function nextLine(body: string, previous: Line | undefined): Line | undefined {
  const match = previous && Object.assign(NEXT_LINE, { lastIndex: previous.end }).exec(body);
  return match && isKeyEnding(match[1]) ? capturedBy(match) : undefined;
}

function isKeyEnding(run = ""): boolean {
  return run.endsWith("=") || (run.length >= 8 && isRandom(run));
}
