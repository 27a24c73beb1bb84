/** Secrets that are known by where they stand or by a loose shape. Each repeat is bounded, so scanning is linear. */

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

/** The end of a name that promises a secret, and what joins it to its value. */
const ASSIGNMENT =
  /(pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|key(?:_base)?|salt|auth)(?:_(?:\d{1,2}|PROD|DEV|TEST|LIVE))?(?:\\?["'])?\]?([ \t]{0,20}(?::=|=>|[:=])[ \t]{0,20})/gi;
const VALUE = /\\"([^"\\\n]{1,2000})\\"|"((?:[^"\\\n]|\\.){1,2000})"|'([^'\n]{1,2000})'|([^\s"'`]{1,2000})/dy;
const SECRET_KEY = /(?:api|access|secret|private|signing|encryption|master|license|account|client|auth|app)[_-]?key/i;
/** A reference to a secret, or a stand-in for one. */
const STAND_IN =
  /^(?:\$[{(]|\$[A-Za-z_]+$|\$[A-Z_][A-Z\d_]*\b|\$\d$|[<{[(]|%[\w(]+[%)s]?$|\.{0,2}\/[\w.-]+\/[a-z._/-]*$|~\/|[a-z]+:\/\/)|\$\{|\.\.\.|…|REDACTED_SECRET_|EXAMPLE|x{5}|\*{3}|^(?:[Yy]our|YOUR)[\W_]/;
const COMMON_WORD =
  /^(?:pass(?:word|wd)?|pwd|secret|token|key|changeme|example|test|dummy|none|null|undefined|true|false|string|postgres|root|admin|user|x-oauth-basic)$/i;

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
    ...assignments(text),
    ...privateKeyLines(text),
  ];
}

function isLiteral(value: string): boolean {
  return !STAND_IN.test(value) && !COMMON_WORD.test(value);
}

function captures(text: string, rule: string, pattern: RegExp, accepts: (value: string) => boolean): SecretMatch[] {
  return [...text.matchAll(pattern)].flatMap(({ 1: value = "", indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    return isLiteral(value) && accepts(value) ? { rule, start, end } : [];
  });
}

function assignments(text: string): SecretMatch[] {
  const found: SecretMatch[] = [];
  const pattern = new RegExp(ASSIGNMENT);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { 1: word = "", 2: joint = "", index } = match;
    let from = index;
    while (from > index - 60 && /[\w-]/.test(text[from - 1] ?? "")) from--;
    VALUE.lastIndex = pattern.lastIndex;
    const groups = VALUE.exec(text)?.indices ?? [];
    const group = groups.findLastIndex(Boolean);
    const [start = 0, last = 0] = groups[group] ?? [];
    if (group < 1) continue;
    const name = text.slice(from, index + word.length);
    const quoted = group < 4;
    const startsLine = /(?:^|\n|export |\d[:\t]|\.env[\w.]{0,20}:)[+-]?$/.test(
      text.slice(Math.max(0, from - 30), from),
    );
    // In an env file a value runs to the end of its line. Elsewhere, punctuation that follows is not part of it.
    const raw = text.slice(start, last);
    const value = quoted || (startsLine && joint === "=") ? raw : raw.replace(/(?:&\w+=|;|\\n).*|[,)}\\]{1,4}$/, "");
    const rule = ruleOf({ name, word, joint, value, quoted, startsLine });
    if (rule) found.push({ rule, start, end: start + value.length });
    if (rule) pattern.lastIndex = start + value.length;
  }
  return found;
}

interface Assignment {
  name: string;
  /** The end of the name. */
  word: string;
  joint: string;
  value: string;
  quoted: boolean;
  startsLine: boolean;
}

/** Code names passwords and tokens all the time, so outside env files the value has to look like one too. */
function ruleOf({ name, word, joint, value, quoted, startsLine }: Assignment): string | undefined {
  const isPassword = /^p/i.test(word);
  const isVague = /^(?:key|auth|salt)/i.test(word) && !SECRET_KEY.test(name);
  const isOtherWord = /^(?:pass|pwd)$/i.test(word) && !/[_-]$/.test(name.slice(0, -word.length));
  if (isOtherWord || /public|publishable/i.test(name) || value.length < 4 || !isLiteral(value)) return undefined;
  const isRandom = /\d/.test(value) && /[A-Za-z]/.test(value) && !/\s/.test(value);
  const isCode = !quoted && /^[A-Za-z_][\w.?!]*[([<]|^[A-Za-z_]+(?:\??\.[A-Za-z_]\w*)+[,;]?$|^[=>]/.test(value);
  if (/^[A-Z][A-Z\d_]*$/.test(name) && joint === "=") {
    if (isVague) return isRandom && value.length >= 16 && !isCode ? "env-value" : undefined;
    return isPassword
      ? isCode && !isRandom
        ? undefined
        : "env-value"
      : value.length >= 6 && !isCode
        ? "env-value"
        : undefined;
  }
  if (isVague || isCode) return undefined;
  if (!isPassword)
    return isRandom && value.length >= 12 && /^[\w.~+/=:!@#$%^&*-]+$/.test(value) ? "assigned-token" : undefined;
  const isPlainSetting = startsLine && joint === "=" && !/[,;]$/.test(value);
  const isUnusual =
    quoted && !/\s/.test(value) && (/[!@#$%^&*]/.test(value) || value.length >= 12) && !/password/i.test(value);
  return value.length >= 6 && (isRandom || isPlainSetting || isUnusual) ? "password" : undefined;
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
