/** Values that a name gives away: `DB_PASSWORD=…` in an env file, or `apiKey: "…"` in code and settings. */

import type { SecretMatch } from "./secrets.ts";

/** The end of a name that promises a secret, and what joins it to its value. */
const ASSIGNMENT =
  /(pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|key(?:_base)?|salt|auth)(?:_(?:\d{1,2}|PROD|DEV|TEST|LIVE))?(?:\\?["'])?\]?([ \t]{0,20}(?::=|=>|[:=])[ \t]{0,20})/gi;
const QUOTED = /\\"([^"\\\n]{1,2000})\\"|"((?:[^"\\\n]|\\.){1,2000})"|'([^'\n]{1,2000})'/dy;
/** In an env file a value may hold anything. Elsewhere it ends where the next parameter or statement starts. */
const ENV_VALUE = /[^\s"']\S{0,2000}/y;
const BARE_VALUE = /(?:(?!&\w{1,40}=|\\n)[^\s"'`;]){1,2000}/y;
/** A line's start, perhaps behind what a search, a diff or `cat -n` puts there. */
const LINE_START = /(?:^|[\n\uFEFF]|export |\d[:\t]|\.env[\w.]{0,20}:)[+-]?$/;
const SECRET_KEY = /(?:api|access|secret|private|signing|encryption|master|license|account|client|auth|app)[_-]?key/i;
const REFERENCE =
  /^(?:\$(?:[{(]|[A-Za-z_]+$|[A-Z_][A-Z\d_]*\b|\d$)|%[\w(]+[%)s]?$|~\/|\.{0,2}\/[\w.-]+\/[a-z._/-]*$|[a-z]+:\/\/)|\$\{/;
const STAND_IN = /^(?:[<{[(][\w{[( .-]*[>}\])]*,?$|(?:[Yy]our|YOUR)[\W_])|\.\.\.|…|REDACTED_SECRET_|EXAMPLE|x{5}|\*{3}/;
const COMMON_WORD =
  /^(?:pass(?:word|wd)?|pwd|secret|token|key|changeme|example|test|dummy|none|null|undefined|true|false|string|postgres|root|admin|user|x-oauth-basic)$/i;
const CALL = /^[A-Za-z_][\w.?!]*[([<](?:$|[\w.,]*[)\]>][,;]?$)|^(?:process\.env|os\.environ)|^[=>]/;
const EXPRESSION = /^[A-Za-z_][\w.?!]*[([<]|^[A-Za-z_]+(?:\??\.[A-Za-z_]\w*)+$|^[=>]/;

interface Assignment {
  name: string;
  /** The end of the name. */
  word: string;
  joint: string;
  value: string;
  start: number;
  form: "quoted" | "envLine" | "bare";
}

export function isLiteral(value: string): boolean {
  return !REFERENCE.test(value) && !STAND_IN.test(value) && !COMMON_WORD.test(value);
}

export function assignedSecrets(text: string): SecretMatch[] {
  const found: SecretMatch[] = [];
  const pattern = new RegExp(ASSIGNMENT);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const assignment = assignmentAt(text, match);
    const rule = ruleOf(assignment);
    const { start, value, form } = assignment;
    if (rule) found.push({ rule, start, end: start + value.length });
    // Reading one long word again for each name inside it would not be linear.
    const skipped = rule ? value.length : form === "bare" ? value.length - 60 : 0;
    pattern.lastIndex = Math.max(pattern.lastIndex, start + skipped);
  }
  return found;
}

function assignmentAt(text: string, { 0: all, 1: word = "", 2: joint = "", index }: RegExpExecArray): Assignment {
  let from = index;
  while (from > index - 60 && /[\w-]/.test(text[from - 1] ?? "")) from--;
  const [name, start] = [text.slice(from, index + word.length), index + all.length];
  const read = (pattern: RegExp): RegExpExecArray | null => Object.assign(pattern, { lastIndex: start }).exec(text);
  const quoted = read(QUOTED)?.indices?.findLast(Boolean);
  if (quoted) return { name, word, joint, value: text.slice(...quoted), start: quoted[0], form: "quoted" };
  if (joint === "=" && LINE_START.test(text.slice(Math.max(0, from - 30), from))) {
    return { name, word, joint, value: read(ENV_VALUE)?.[0] ?? "", start, form: "envLine" };
  }
  return { name, word, joint, value: read(BARE_VALUE)?.[0].replace(/[,)}\\]{1,4}$/, "") ?? "", start, form: "bare" };
}

function ruleOf(assignment: Assignment): string | undefined {
  const { name, word, joint, value } = assignment;
  const isOtherWord = /^(?:pass|pwd)$/i.test(word) && !/[_-]$/.test(name.slice(0, -word.length));
  if (isOtherWord || /public|publishable/i.test(name) || value.length < 4 || !isLiteral(value)) return undefined;
  const isPassword = /^p/i.test(word);
  const isEnvName = /^[A-Z][A-Z\d_]*$/.test(name) && (joint === "=" || (isPassword && joint === ": "));
  if (isEnvName) return isEnvSecret(assignment, isPassword) ? "env-value" : undefined;
  if (isVague(assignment) || (assignment.form !== "quoted" && EXPRESSION.test(value))) return undefined;
  if (isPassword) return isPasswordValue(assignment) ? "password" : undefined;
  return isRandom(value) && value.length >= 12 && /^[\w.~+/=:!@#$%^&*-]+$/.test(value) ? "assigned-token" : undefined;
}

function isEnvSecret(assignment: Assignment, isPassword: boolean): boolean {
  const { value, form } = assignment;
  if (form === "envLine" ? CALL.test(value) : form === "bare" && EXPRESSION.test(value)) return false;
  return isVague(assignment) ? isRandom(value) && value.length >= 16 : isPassword || value.length >= 6;
}

/** Code passes passwords around all the time, so a bare word there is taken for a variable. */
function isPasswordValue({ value, form }: Assignment): boolean {
  if (value.length < 6 || /\s/.test(value)) return false;
  if (isRandom(value)) return true;
  return form === "quoted" ? !/password/i.test(value) : form === "envLine" && !/[,;]$/.test(value);
}

/** `CACHE_KEY` and `sortKey` name no secret. */
function isVague({ name, word }: Assignment): boolean {
  return /^(?:key|auth|salt)/i.test(word) && !SECRET_KEY.test(name);
}

function isRandom(value: string): boolean {
  return /\d/.test(value) && /[A-Za-z]/.test(value) && !/\s/.test(value);
}
