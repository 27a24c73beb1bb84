/** Secrets that are known by where they stand or by a loose shape. Each repeat is bounded, so scanning is linear. */

import { assignedSecrets } from "./assigned-secrets.ts";
import { privateKeyLines } from "./private-keys.ts";
import { findAsShown, unescapedLines } from "./reading.ts";
import { isLiteral, isRandom, isScrambled, isWords } from "./secret-values.ts";
import type { FindSecrets, SecretMatch } from "./secrets.ts";
import { tokenWords } from "./token-words.ts";

const SHAPES: Record<string, string> = {
  "api-key": String.raw`sk-(?=[\w-]{0,60}[A-Za-z\d]{12})[\w-]{16,400}|(?:xai-|pplx-|r8_|csk-|fw_|whsec_|[rs]k_(?:live|test)_|sbp_|do[opr]_v1_|lsv2_[a-z]{2}_|tvly-(?:dev-)?|AGE-SECRET-KEY-)[A-Za-z\d]{22}\w{0,200}|(?:nvapi-|pypi-Ag|dckr_pat_|sb_secret_)[\w-]{24,400}`,
  telegram: String.raw`(?:bot)?\d{8,10}:AA[\w-]{33}`,
  github: String.raw`(?:gh[pousr]|github_pat)_\w{20,255}`,
  aws: String.raw`A[KS]IA[A-Z\d]{16}\b`,
  google: String.raw`AIza[\w-]{30,60}|ya29\.[\w-]{30,2000}|GOCSPX-[\w-]{20,60}`,
  discord: String.raw`(?<=discord(?:app)?\.com/api/webhooks/\d{1,30}/)[\w-]{40,100}`,
  jwt: String.raw`eyJ[\w-]{8,1000}\.eyJ[\w-]{8,8000}\.[\w-]{8,2000}`,
};
const SHAPE_RULES = Object.keys(SHAPES);
const SHAPE = new RegExp(String.raw`(?<![\w-])(?:(${Object.values(SHAPES).join(")|(")}))`, "g");

/** A secret that is known by what stands around it. It is the pattern's last group that matched. */
interface Context {
  rule: string;
  pattern: RegExp;
  accepts?(value: string): boolean;
}

/** An option's value, after one of some commands. */
function option(flag: string, commands: string): string {
  return String.raw`${flag}(?<=\b(?:${commands})(?: [^\n|;]{0,200})? -${flag})`;
}

const PASSWORD_OPTIONS = [
  option("p", String.raw`mysql\w{0,6}|mariadb[\w-]{0,6}`),
  option("p ", String.raw`(?:docker|podman|az|oc|registry) login|mongo\w{0,7}`),
  "p (?<=sshpass -p )",
  option("a ", "redis-cli"),
  option("P ", "sqlcmd|mosquitto_[ps]ub"),
  option("w ", "ldap[a-z]{3,6}"),
  "pass(?:in|out|word) pass:",
];
const ARGUMENT = String.raw`(?:"([^"\n]{4,200})"|'([^'\n]{4,200})'|([^\s"'-][^\s"']{3,200}))`;

const IN_URLS: Context[] = [
  {
    // People leave `#`, `?` and `/` unescaped in a password. Digits before one of those are a port.
    rule: "url-password",
    pattern:
      /:\/\/[^\s:/?#'"<>[]{0,100}:(?!\d*\/|\d+[?#]|\$\{?\w+\}?\/)([^\s'"<>,/]{3,200}|[^\s'"<>,@]{3,200})@[\w[]/dg,
  },
  {
    rule: "url-password",
    pattern: /:\/\/[\w.-]{0,100}:(?!\d+[/"'])((?:(?!:\/\/|["'] ?[,+])\S){8,64})@[\w.-]+[:/]/dg,
    accepts: isScrambled,
  },
  { rule: "url-password", pattern: /:\/\/(\w{24,200})(?::|:x-oauth-basic)?@[\w[]/dg, accepts: isRandom },
  { rule: "url-signature", pattern: /[?&](?:sig|X-(?:Amz|Goog)-Signature)=([\w%+/=-]{30,1000})/dg },
];
const AFTER_WORDS: Context[] = [
  {
    rule: "authorization",
    pattern: /(?:bearer|authorization["']?[:,=] {0,2}["']?(?:basic|token)) ([\w.~+/-]{12,4000}={0,2})/dgi,
    accepts: (value) => /=$|\d\d/.test(value) || (isRandom(value) && !isWords(value)),
  },
  {
    rule: "authorization",
    pattern: /cookie["']?: ?[^\n]{0,200}?(?:session|sid)\w{0,10}=([\w.%+/=-]{20,4000})/dgi,
    accepts: isRandom,
  },
  { rule: "password", pattern: /IDENTIFIED (?:WITH \w{1,40} )?BY '([^'\n]{4,200})'/dgi },
];
const IN_OPTIONS: Context[] = [
  {
    rule: "password",
    pattern: new RegExp(
      String.raw`\becho (?:-n )?${ARGUMENT} \| [^\n|]{0,200}?(?:(?<=sudo) -S| --password-stdin)`,
      "dg",
    ),
  },
  { rule: "password", pattern: new RegExp(` -(?:${PASSWORD_OPTIONS.join("|")})${ARGUMENT}`, "dg") },
  {
    rule: "password",
    pattern: /\s(?:-u|--user) (?:["'][\w.@-]{1,100}:([^"'\n]{4,200})["']|[\w.@-]{1,100}:([^\s"']{4,200}))/dg,
    accepts: (value) => !/^(?:\d+|[a-z-]{1,8})$/.test(value),
  },
];
const IN_CONNECTIONS: Context[] = [
  // Go's database drivers.
  { rule: "url-password", pattern: /@(?:tcp|unix)\((?<=\w:([^\s:'"]{3,200})@\w+\()/dg },
  {
    // A line of .pgpass: host, port, database, user and password.
    rule: "password",
    pattern:
      /:(?:[1-9]\d{3,4}|\*):(?:[A-Za-z_][\w-]{0,62}|\*):(?:[A-Za-z_][\w.@-]{0,62}|\*):((?:[^\s:\\]|\\.){4,200})$/dgm,
    accepts: (value) => !/^[\da-f]{4}$|[;,{]$/.test(value),
  },
];

/** One quick search rules out a whole group, as most texts hold none of these. */
const CUED_CONTEXTS = [
  { cue: /:\/\//, contexts: IN_URLS },
  { cue: /bearer|authoriz|cookie|identified/i, contexts: AFTER_WORDS },
  { cue: /\s-(?:p|[auwPS]\s|-user |-password-)/, contexts: IN_OPTIONS },
  { cue: /@(?:tcp|unix)\(|:(?:\d{4}\d?|\*):/, contexts: IN_CONNECTIONS },
];

/** A key shows a boundary, or else a full line. */
const KEY_LINE = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{64}/;

/** JSON in a log line in JSON is about as deep as escaping goes. */
const DEEPEST_ESCAPING = 3;

/** `vendorTokens` is the host's rule set. It is given only words that could be tokens, one a line. */
export function secretsIn(text: string, vendorTokens: FindSecrets, depth = DEEPEST_ESCAPING): SecretMatch[] {
  return findAsShown(text, (shown) => {
    const tokens = tokenWords(shown);
    const found = tokens.find((words) => vendorTokens(words).concat(shapesIn(words)));
    const add = (match: SecretMatch): number => found.push(match);
    for (const { cue, contexts } of CUED_CONTEXTS) {
      if (cue.test(shown)) for (const context of contexts) inContext(shown, context).forEach(add);
    }
    assignedSecrets(shown).forEach(add);
    if (shown.includes("-----") || KEY_LINE.test(tokens.text)) privateKeyLines(shown).forEach(add);
    if (depth > 0)
      unescapedLines(shown)
        .find((lines) => secretsIn(lines, vendorTokens, depth - 1))
        .forEach(add);
    return found;
  });
}

function shapesIn(words: string): SecretMatch[] {
  return matchesOf(SHAPE, words).flatMap((match) => {
    const rule = SHAPE_RULES[match.slice(1).findIndex(Boolean)] ?? "";
    return /EXAMPLE|x{8}/.test(match[0]) ? [] : { rule, start: match.index, end: match.index + match[0].length };
  });
}

function inContext(text: string, { rule, pattern, accepts }: Context): SecretMatch[] {
  return matchesOf(pattern, text).flatMap(({ indices }) => {
    const [start = 0, end = 0] = indices?.findLast(Boolean) ?? [];
    const value = text.slice(start, end);
    return (isLiteral(value) || isScrambled(value)) && (accepts?.(value) ?? true) ? { rule, start, end } : [];
  });
}

/** `matchAll` copies its pattern, which on a short text costs more than the search. */
function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}
