/** Values that a name gives away: `DB_PASSWORD=…` in an env file, or `apiKey: "…"` in code, settings and prose. */

import { isEnvName, kindOfName, type NameKind } from "./secret-names.ts";
import { isLiteral, isRandom, isWords } from "./secret-values.ts";
import type { SecretMatch } from "./secrets.ts";

/** What may join a name to its value. */
const JOINTS = [
  /: ?(?:str|string|&str) ?= ?/, // With a type.
  /(?:\\?["'])?\]?[ \t]{0,20}(?::=|=>|[:=])[ \t]{0,20}/,
  /["'], ?(?=["'])/, // define("NAME", "…")
  /["']?\r?\n[ \t+-]{1,40}value: /, // A Kubernetes variable.
  />(?=[^<\n]{1,200}<\/)/,
  / (?:is:? )?/, // An option, a Dockerfile, SQL or prose.
];
/** From the telling word of a name to the start of its value. */
const ASSIGNMENT = new RegExp(
  String.raw`((?:pass|pw|secret|token|credential|key|salt|auth|_pat)[\w-]{0,40})(${JOINTS.map(({ source }) => source).join("|")})`,
  "gi",
);
const QUOTED = /\\"([^"\\\n]{1,8000})\\"|"((?:[^"\\\n]|\\.){1,8000})"|'([^'\n]{1,8000})'|`([^`\s]{1,8000})`/dy;
/** On a line of its own a value may hold anything. Elsewhere it ends where the next parameter or statement starts. */
const LINE_VALUE = /[^\s"']\S{0,8000}/y;
const SPACED_VALUE = /[a-z]\w{0,40}(?: \w{1,40}){1,8}(?= +#|\r?$)/imy;
const BARE_VALUE = /(?:(?!&\w{1,40}=|\\n|<\/)[^\s"'`;]){1,8000}/y;
const LINE_END = /[ \t]{0,80}(?:#|\r?$)/my;
/** A line's start, perhaps behind what a search, a diff, `cat -n`, a comment or a list puts there. */
const LINE_START = /(?:^|[\n\uFEFF]|\d[:\t-]|\.\w{1,20}:)[+-]?[ \t]*(?:# ?|- |export |ENV )?(?:[\w-]+\.)*$/;
const CALL =
  /^[A-Za-z_][\w.?!]*[([<](?:$|(?:[A-Za-z_][\w.,]*)?[)\]>][,;]?$|["'])|^(?:process\.env|os\.environ|self\.|args\.)|^=/;
const EXPRESSION =
  /^[A-Za-z_][\w.?!]*[([<]|^[A-Za-z_]+(?:\??\.[A-Za-z_]\w*)+!?$|^\w+\.[A-Z]\w*Key$|^[=>]|^[&*!][A-Za-z_.-]+$/;
const VERSION = /^(?:\w+:)?[~^<>=v]{0,2}\d+\.\d+\.[\dx]/;
/** A name in code, or a label, that speaks of a secret. */
const MENTION = /pass(?:w|phrase)|pwd|hash|token|credential|(?:Str|String|Field|Type|Screen|Value)$/i;
const NAME_OR_SENTENCE = /^[A-Z]+(?:_[A-Z]+)+$|^[A-Z][A-Za-z]*(?: [A-Za-z]+){3}/;
const FIXTURE = /^(?:test|fake|dummy|mock|wrong|invalid)/i;

interface Assignment {
  name: string;
  kind: NameKind;
  joint: string;
  value: string;
  start: number;
  /** A `setting` is unquoted and has its line to itself. An `envLine` is one in the form `name=value`. */
  form: "quoted" | "envLine" | "setting" | "bare";
  /** The text just before the name. */
  before: string;
}

export function assignedSecrets(text: string): SecretMatch[] {
  const found: SecretMatch[] = [];
  const pattern = new RegExp(ASSIGNMENT);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const assignment = assignmentAt(text, match);
    if (!assignment) continue;
    const rule = ruleOf(assignment);
    const { start, value, form } = assignment;
    if (rule) found.push({ rule, start, end: start + value.length });
    // Reading one long word again for each name inside it would not be linear.
    const skipped = rule ? value.length : form === "bare" ? value.length - 60 : 0;
    pattern.lastIndex = Math.max(pattern.lastIndex, start + skipped);
  }
  return found;
}

function assignmentAt(text: string, match: RegExpExecArray): Assignment | undefined {
  const { 0: all, 1: ending = "", 2: joint = "", index } = match;
  let from = index;
  while (from > index - 60 && /[\w-]/.test(text[from - 1] ?? "")) from--;
  // A diff's mark is no part of the name.
  if (text[from] === "-" && text[from + 1] !== "-") from++;
  const [written, start] = [text.slice(from, index + ending.length), index + all.length];
  const before = text.slice(Math.max(0, from - 60), from);
  const name = /^key$/i.test(written)
    ? (/\b(?:api|access|secret) $/i.exec(before)?.[0].trim() ?? "") + written
    : written;
  const kind = kindOfName(name);
  if (!kind) return undefined;
  const read = (pattern: RegExp, at = start): RegExpExecArray | null =>
    Object.assign(pattern, { lastIndex: at }).exec(text);
  const base = { name, kind, joint, start, before };
  const quoted = read(QUOTED)?.indices?.findLast(Boolean);
  if (quoted) return { ...base, value: text.slice(...quoted), start: quoted[0], form: "quoted" };
  if (/[:=]/.test(joint) && (joint.includes("\n") || LINE_START.test(from > 60 ? `?${before}` : before))) {
    const value = read(LINE_VALUE)?.[0] ?? "";
    const isAlone = read(LINE_END, start + value.length) !== null;
    const isEnvLine = joint === "=" && (isEnvName(name) || !/[ \t]$/.test(before));
    // An env file's password may have spaces, but `PGPASSWORD=… psql` sets a variable for a command.
    const maySpan = kind === "password" && !/^PG|_PWD$|SSHPASS/.test(name) && isLiteral(value) && !isRandom(value);
    const spaced = isEnvLine && maySpan ? read(SPACED_VALUE) : null;
    if (isEnvLine) return { ...base, value: spaced?.[0] ?? value, form: "envLine" };
    if (isAlone && !/[,;:{(\\]$/.test(value)) return { ...base, value, form: "setting" };
  }
  return { ...base, value: read(BARE_VALUE)?.[0].replace(/[,.:)}\\]{1,4}$/, "") ?? "", form: "bare" };
}

function ruleOf(assignment: Assignment): string | undefined {
  const { name, kind, joint, value, form } = assignment;
  if (value.length < 4 || !isLiteral(value)) return undefined;
  const isLabel = NAME_OR_SENTENCE.test(value) && (kind !== "password" || MENTION.test(value));
  if (joint !== "=" && (isLabel || VERSION.test(value))) return undefined;
  if (isCode(value, form)) return undefined;
  const isSecret = kind === "vague" ? isToken(value, 16) : isEnvSecret(assignment) || isOtherSecret(assignment);
  if (!isSecret) return undefined;
  return isEnvName(name) ? "env-value" : kind === "password" ? "password" : "assigned-token";
}

function isCode(value: string, form: Assignment["form"]): boolean {
  if (form === "envLine") return CALL.test(value);
  // On a line of its own, code closes its bracket.
  const isUnclosed = form === "setting" && /[([<].*[^)\]>!?]$/.test(value) && !/\)\.\w+$/.test(value);
  return form !== "quoted" && !isUnclosed && EXPRESSION.test(value);
}

/** An environment variable that is named as a secret holds one, however plain it looks. */
function isEnvSecret({ name, kind, joint, value, form, before }: Assignment): boolean {
  if (!isEnvName(name) || /(?:const|let|var) $/.test(before) || isLoose(joint)) return false;
  if (joint !== "=" && (form === "bare" || (MENTION.test(value) && /^[A-Za-z_]+$/.test(value)))) return false;
  if (kind === "password") return true;
  if (/^\d{1,9}$|^id_|^[a-z]{0,5}tokens?$/.test(value)) return false;
  // Parsers and web code have tokens too.
  return /TOKEN$/.test(name) && joint !== "=" ? isToken(value, 12) : value.length >= 6;
}

function isOtherSecret(assignment: Assignment): boolean {
  const { name, kind, joint, value, form, before } = assignment;
  if (FIXTURE.test(value) && isWords(value)) return false;
  if (isLoose(joint)) return isLooseSecret(assignment);
  if (kind === "secret") {
    const isChosen = /\d/.test(value) || (form !== "bare" && /secret/i.test(name));
    const isVariable = form !== "quoted" && joint !== "=" && isIdentifier(value);
    return isToken(value, 12) || (isChosen && !isVariable && /^(?=.*[a-z])[\w.~+/=:!@#$%^&*-]{12,}$/i.test(value));
  }
  const isTernary = /\? ["']?$/.test(before);
  if (value.length < 6 || isTernary) return false;
  // Code passes passwords around all the time, so a bare word there is taken for a variable.
  if (form === "quoted") return isRandom(value) || !(MENTION.test(value) || /^[A-Z].* /.test(value));
  if (MENTION.test(value) && isIdentifier(value) && form !== "envLine") return false;
  if (isRandom(value)) return true;
  if (form === "bare") return joint === "=" && /[?&;]$/.test(before);
  return !/[,;]$/.test(value) && (form === "envLine" || !isIdentifier(value));
}

/** After a space or a comma most words are prose, or the next item of a list. */
function isLooseSecret({ name, kind, value, form, before }: Assignment): boolean {
  if (kind !== "password") return isToken(value, 20) && /^[\w.~+/=-]+$/.test(value) && !/\/.*\./.test(value);
  const isSql = form === "quoted" && /with $/i.test(before);
  const isRandomWord = value.length >= 8 && isRandom(value) && !(MENTION.test(value) && isIdentifier(value));
  return isSql || (isRandomWord && !/[<>[\]()]/.test(value) && (name !== "passwd" || form === "quoted"));
}

function isLoose(joint: string): boolean {
  return !/[:=>]/.test(joint) || joint.startsWith(" is");
}

function isToken(value: string, shortest: number): boolean {
  return value.length >= shortest && isRandom(value) && !isWords(value) && !/["'<>[\]{}]|^\W+$/.test(value);
}

/** In camelCase or snake_case. */
function isIdentifier(value: string): boolean {
  return /^\w+$/.test(value) && /[a-z][A-Z]|_/.test(value) && !/\d\d$/.test(value) && isWords(value);
}
