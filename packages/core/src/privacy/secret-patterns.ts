/** Secrets that are known by where they stand or by a loose shape. Each repeat is bounded, so scanning is linear. */

import { assignedSecrets, isLiteral } from "./assigned-secrets.ts";
import type { SecretMatch } from "./secrets.ts";

const SHAPES: Record<string, string> = {
  "api-key": String.raw`sk-(?=[\w-]{0,60}[A-Za-z\d]{12})[\w-]{16,400}|xai-[A-Za-z\d]{32,200}`,
  github: String.raw`(?:gh[pousr]|github_pat)_\w{20,255}`,
  aws: String.raw`A[KS]IA[A-Z\d]{16}\b`,
  google: String.raw`AIza[\w-]{30,60}|ya29\.[\w-]{30,2000}|GOCSPX-[\w-]{20,60}`,
  jwt: String.raw`eyJ[\w-]{8,1000}\.eyJ[\w-]{8,8000}\.[\w-]{8,2000}`,
};
const SHAPE_RULES = Object.keys(SHAPES);
const SHAPE = new RegExp(String.raw`(?:(?<![\w-])|(?<=\\n))(?:(${Object.values(SHAPES).join(")|(")}))`, "g");

const URL_PASSWORD = /:\/\/[^\s:/?#'"<>]{0,100}:([^\s/?#'"<>]{1,200})@[\w[]/dg;
const AUTHORIZATION = /\b(?:bearer|authorization["']?: ?["']?(?:basic|token)) ([\w.~+/-]{12,4000}={0,2})/dgi;
const USER_OPTION = /\s(?:-u|--user) ["']?[\w.@-]{1,100}:([^\s"']{4,200})/dg;

const KEY_BOUNDARY = /-----(BEGIN|END) ?[A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_LINE = /(?<!\\)[A-Za-z\d+/]+={0,2}/g;
const LONGEST_KEY = 16_000;

export function patternMatches(text: string): SecretMatch[] {
  const shapes = [...text.matchAll(SHAPE)].flatMap((match) => {
    const rule = SHAPE_RULES[match.slice(1).findIndex(Boolean)] ?? "";
    return /EXAMPLE|x{8}/.test(match[0]) ? [] : { rule, start: match.index, end: match.index + match[0].length };
  });
  return [
    ...shapes,
    ...captures(text, "url-password", URL_PASSWORD, (value) => value.length >= 3),
    ...captures(text, "authorization", AUTHORIZATION, (value) =>
      /\d|=$|[a-z][A-Z].*[a-z][A-Z].*[A-Z]{2}/.test(value.slice(0, 60)),
    ),
    ...captures(text, "password", USER_OPTION, (value) => !/^(?:\d+|[a-z-]{1,8})$/.test(value)),
    ...assignedSecrets(text),
    ...privateKeyLines(text),
  ];
}

function captures(text: string, rule: string, pattern: RegExp, accepts: (value: string) => boolean): SecretMatch[] {
  return [...text.matchAll(pattern)].flatMap(({ 1: value = "", indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    return isLiteral(value) && accepts(value) ? { rule, start, end } : [];
  });
}

/** Each line of a key is a secret of its own, so that part of a key is caught too and line numbers stay right. */
function privateKeyLines(text: string): SecretMatch[] {
  const boundaries = [...text.matchAll(KEY_BOUNDARY)];
  const found: SecretMatch[] = [];
  for (let gap = 0; gap <= boundaries.length; gap++) {
    const [before, after] = [boundaries[gap - 1], boundaries[gap]];
    const [opens, closes] = [before?.[1] === "BEGIN", after?.[1] === "END"];
    if (!opens && !closes) continue;
    const [first, last] = [before ? before.index + before[0].length : 0, after?.index ?? text.length];
    const from = opens ? first : Math.max(first, last - LONGEST_KEY);
    const body = text.slice(from, closes ? last : Math.min(last, first + LONGEST_KEY));
    let previousEnd = Number.NEGATIVE_INFINITY;
    for (const { 0: run, index } of body.matchAll(KEY_LINE)) {
      const end = index + run.length;
      const isLast = closes && run.length >= 4 && index - previousEnd <= 20 && body.length - end <= 20;
      if (run.length < 40 && !isLast) continue;
      found.push({ rule: "private-key", start: from + index, end: from + end });
      previousEnd = end;
    }
  }
  return found;
}
