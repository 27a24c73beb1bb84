/** Secrets that are known by where they stand or by a loose shape. Each repeat is bounded, so scanning is linear. */

import { assignedSecrets } from "./assigned-secrets.ts";
import { privateKeyLines } from "./private-keys.ts";
import { isLiteral, isRandom, isWords } from "./secret-values.ts";
import type { SecretMatch } from "./secrets.ts";

const SHAPES: Record<string, string> = {
  "api-key": String.raw`sk-(?=[\w-]{0,60}[A-Za-z\d]{12})[\w-]{16,400}|(?:xai-|pplx-|r8_|csk-|fw_|whsec_|[rs]k_(?:live|test)_|sbp_|do[opr]_v1_|lsv2_[a-z]{2}_|tvly-(?:dev-)?|AGE-SECRET-KEY-)[A-Za-z\d]{22}\w{0,200}|(?:nvapi-|pypi-Ag|dckr_pat_|sb_secret_)[\w-]{24,400}`,
  telegram: String.raw`(?:bot)?\d{8,10}:AA[\w-]{33}`,
  github: String.raw`(?:gh[pousr]|github_pat)_\w{20,255}`,
  aws: String.raw`A[KS]IA[A-Z\d]{16}\b`,
  google: String.raw`AIza[\w-]{30,60}|ya29\.[\w-]{30,2000}|GOCSPX-[\w-]{20,60}`,
  jwt: String.raw`eyJ[\w-]{8,1000}\.eyJ[\w-]{8,8000}\.[\w-]{8,2000}`,
};
const SHAPE_RULES = Object.keys(SHAPES);
const SHAPE = new RegExp(String.raw`(?:(?<![\w-])|(?<=\\n))(?:(${Object.values(SHAPES).join(")|(")}))`, "g");

/** People leave `#`, `?` and `/` unescaped in a password. Digits before one of those are a port. */
const URL_PASSWORD =
  /:\/\/[^\s:/?#'"<>[]{0,100}:(?!\d*[/?#]|\$\{?\w+\}?\/)([^\s'"<>,/]{1,200}|[^\s'"<>,@]{1,200})@[\w[]/dg;
const URL_TOKEN = /:\/\/(\w{24,200})@[\w[]/dg;
const GO_DSN_PASSWORD = /\w:([^\s:'"]{3,200})@(?:tcp|unix)\(/dg;
const WEBHOOK = /discord(?:app)?\.com\/api\/webhooks\/\d{1,30}\/([\w-]{40,100})/dg;
const MYSQL_OPTION = /\b(?:mysql|mariadb)\w{0,6} [^\n|;]{0,200}?(?<= )-p["']?([^\s"']{4,200})/dg;
const COOKIE = /cookie["']?: ?[^\n]{0,200}?(?:session|sid)\w{0,10}=([\w.%+/=-]{20,4000})/dgi;
const AUTHORIZATION = /\b(?:bearer|authorization["']?: ?["']?(?:basic|token)) ([\w.~+/-]{12,4000}={0,2})/dgi;
const USER_OPTION = /\s(?:-u|--user) ["']?[\w.@-]{1,100}:([^\s"']{4,200})/dg;

export function patternMatches(text: string): SecretMatch[] {
  const shapes = [...text.matchAll(SHAPE)].flatMap((match) => {
    const rule = SHAPE_RULES[match.slice(1).findIndex(Boolean)] ?? "";
    return /EXAMPLE|x{8}/.test(match[0]) ? [] : { rule, start: match.index, end: match.index + match[0].length };
  });
  return [
    ...shapes,
    ...captures(text, "url-password", URL_PASSWORD, (value) => value.length >= 3),
    ...captures(text, "url-password", URL_TOKEN, isRandom),
    ...captures(text, "url-password", GO_DSN_PASSWORD),
    ...captures(text, "discord", WEBHOOK),
    ...captures(
      text,
      "authorization",
      AUTHORIZATION,
      (value) => /=$|\d\d/.test(value) || (isRandom(value) && !isWords(value)),
    ),
    ...captures(text, "authorization", COOKIE, isRandom),
    ...captures(text, "password", MYSQL_OPTION),
    ...captures(text, "password", USER_OPTION, (value) => !/^(?:\d+|[a-z-]{1,8})$/.test(value)),
    ...assignedSecrets(text),
    ...privateKeyLines(text),
  ];
}

function captures(text: string, rule: string, pattern: RegExp, accepts?: (value: string) => boolean): SecretMatch[] {
  return [...text.matchAll(pattern)].flatMap(({ 1: value = "", indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    return isLiteral(value) && (accepts?.(value) ?? true) ? { rule, start, end } : [];
  });
}
