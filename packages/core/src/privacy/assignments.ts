/** Reads a name that speaks of a secret, and the value that is given to it, in any syntax. */

import { isEnvName, kindOfName, type NameKind } from "./secret-names.ts";
import { isLiteral, isPassphrase, isRandom, isScrambled } from "./secret-values.ts";

/** What a search, a diff, a listing, `git blame` or a container's log may put before a line. */
const GUTTER = /\d[:\t→-]|^ *[+-]? *\d+ |\d\) |[./]\w{1,20}[:-]|^[\w-]+:(?! \S)|[|│] |^[<>!] /.source;
const NEXT_LINE = String.raw`\r?\n(?:[^\n]{0,200}?(?:${GUTTER}))??[ \t+-]{0,60}`;
/** What may join a name to its value. */
const JOINTS = [
  ": ?(?:str|string|&str) ?= ?", // With a type.
  String.raw`: [|>][+-]?\r?\n(?:\S{0,200}\d[-:\t])?[ \t+-]{1,60}`, // A YAML block.
  String.raw`: (?:&\w{1,40}|!!str) `, // A YAML anchor or tag.
  String.raw`:-(?=[^\s}]{1,200}\})`, // A shell's default.
  String.raw`:\*\* |\*\*: `, // Markdown.
  String.raw`["']?\]?[ \t]{0,60}(?::=|=>|[:=])[ \t]{0,60}`,
  `["']?,?(?:${NEXT_LINE}| )?"?value"?(?:: ?|=)`, // A name and a value as two fields, as in Kubernetes.
  `</key>(?:${NEXT_LINE})?<string>`,
  `["'], ?(?=["'])`, // define("NAME", "…")
  String.raw`>(?=[^<\n]{1,200}</)`,
  String.raw` (?:\|\||\?\?) (?=["'])`, // A fallback in code.
  String.raw` {0,60}[|│] {1,60}|[ \t]{2,60}|\t`, // A table.
  " (?:is:? )?", // An option, a Dockerfile, SQL or prose.
];
/** From the telling word of a name to the start of its value. */
export const ASSIGNMENT = new RegExp(
  String.raw`((?:pass|pw|psk|secret|token|credential|key|salt|auth|_pat)[\w-]{0,40})(?![\w-])(${JOINTS.join("|")})`,
  "gim",
);
const QUOTED = /\$?(?:"(?:"")?((?:[^"\\\n]|\\.){1,8000})"|'((?:[^'\n]|''|'\\''){1,8000})'|`([^`\s]{1,8000})`)/dy;
const ELEMENT_TEXT = /([^<\n]{1,200})/dy;
/** On a line of its own a value may hold anything. Elsewhere it ends where the next parameter or statement starts. */
const LINE_VALUE = /[^\s"']\S{0,8000}/y;
const REST_OF_LINE = /\S{1,80}(?: \S{1,80}){1,23}?(?=[ \t]{1,80}#|[ \t]{0,80}$)/my;
const BARE_VALUE = /(?:(?!&\w{1,40}=|,[\w.]{1,40}[=:]|\\+[nr]|<\/)[^\s"'`;]){1,8000}/y;
/** A generated password may hold quotes and separators too, so only the clearest of them end it. */
const WIDE_VALUE = /(?:(?![&;,][A-Za-z][a-z]{2}(?:[\w.]{0,40}| I[Dd])[=:]|<\/[a-z]{2}|",")\S){6,100}/y;
const LINE_END = /[ \t]{0,80}(?:#|$)/my;
const LINE_START = new RegExp(String.raw`(?:^|[\r\uFEFF]|${GUTTER})[+-]?[ \t]*(?:# ?|- |export |ENV )?(?:[\w-]+\.)*$`);
const LOOK_BACK = 80;

export interface Assignment {
  name: string;
  kind: NameKind;
  joint: string;
  value: string;
  start: number;
  /**
   * A `setting` is unquoted and has its line to itself. An `envLine` is one in the form `name=value`. A `phrase` of
   * several words and a `scrambled` value can be nothing but secrets.
   */
  form: "quoted" | "envLine" | "setting" | "phrase" | "scrambled" | "bare";
  /** The text just before the name. */
  before: string;
}

type Head = Omit<Assignment, "value" | "form">;
type Value = Pick<Assignment, "value" | "form">;

/** `match` is one of `ASSIGNMENT`. */
export function assignmentAt(text: string, match: RegExpExecArray): Assignment | undefined {
  const { 0: all, 1: ending = "", 2: joint = "", index } = match;
  let from = index;
  while (from > index - 60 && /[\w-]/.test(text[from - 1] ?? "")) from--;
  // Neither a diff's mark nor a search's `-12-` is part of the name.
  from += /^(?:[\w-]*?-)?\d+-(?=[A-Za-z])|^-(?!-)/.exec(text.slice(from, index + 1))?.[0].length ?? 0;
  const [written, start] = [text.slice(from, index + ending.length), index + all.length];
  const before = text.slice(Math.max(0, from - LOOK_BACK), from);
  const name = /^key$/i.test(written)
    ? (/\b(?:api|access|secret) $/i.exec(before)?.[0].trim() ?? "") + written
    : written;
  const kind = kindOfName(name);
  if (!kind) return undefined;
  const head = { name, kind, joint, start, before };
  const quoted = read(
    joint.endsWith("<string>") || (joint === ">" && /<(?:\w+:)?$/.test(before)) ? ELEMENT_TEXT : QUOTED,
    text,
    start,
  )?.indices?.findLast(Boolean);
  if (quoted) return { ...head, value: text.slice(...quoted), start: quoted[0], form: "quoted" };
  return { ...head, ...(valueInQuotedPair(text, head) ?? valueOfLine(text, head) ?? valueInLine(text, head)) };
}

/** `"NAME=any value"`, as Docker takes and prints it. */
function valueInQuotedPair(text: string, { name, joint, start, before }: Head): Value | undefined {
  const quote = /["']$/.exec(before)?.[0];
  if (!quote || joint !== "=" || !isEnvName(name)) return undefined;
  const value = read(quote === '"' ? /(?:[^"\\\n]|\\["\\]){1,200}(?=")/y : /[^'\\\n]{1,200}(?=')/y, text, start)?.[0];
  return value && !/ \w+=/.test(value) ? { value, form: "envLine" } : undefined;
}

function valueOfLine(text: string, head: Head): Value | undefined {
  const { name, kind, joint, start, before } = head;
  if (!/[:=]/.test(joint) || isEscaped(before)) return undefined;
  if (!joint.includes("\n") && !startsLine(before)) return undefined;
  const value = read(LINE_VALUE, text, start)?.[0] ?? "";
  const isAlone = read(LINE_END, text, start + value.length) !== null;
  const isEnvLine = joint === "=" && (isEnvName(name) || !/[ \t]$/.test(before));
  // `PGPASSWORD=… psql` sets a variable for a command.
  const isForCommand = isEnvLine && (/^PG|_PWD$|SSHPASS/.test(name) || isRandom(value) || !isLiteral(value));
  if (!isAlone && !isForCommand && (kind === "password" || /secret(?:_?key)?$/i.test(name))) {
    const words = read(REST_OF_LINE, text, start)?.[0] ?? "";
    if (isPassphrase(words, isEnvLine)) return { value: words, form: "phrase" };
  }
  if (isAlone && isScrambledFor(head, value)) return { value, form: "scrambled" };
  if (isEnvLine) return { value, form: "envLine" };
  return isAlone && !/[,;:{(\\]$/.test(value) ? { value, form: "setting" } : undefined;
}

function startsLine(before: string): boolean {
  const line = lineOf(before);
  return LINE_START.test(line.length === LOOK_BACK && line.trim() !== "" ? `?${line}` : line);
}

function valueInLine(text: string, head: Head): Value {
  const { start, before } = head;
  const bare = read(BARE_VALUE, text, start)?.[0].replace(/[,.:)}\\]{1,4}$/, "") ?? "";
  const run = read(WIDE_VALUE, text, start)?.[0] ?? "";
  // In a query or a connection string, its own separator ends the value.
  const separator = /[?&]$/.test(before) ? /&\w+=.*/ : /;$/.test(before) ? /;\w+=.*/ : "";
  const wide = withoutClosers(run.replace(separator, ""), lineOf(before));
  return isScrambledFor(head, wide) ? { value: wide, form: "scrambled" } : { value: bare, form: "bare" };
}

/** Without the punctuation after it, and what closes a quote or a bracket that was opened before it. */
function withoutClosers(value: string, before: string): string {
  const closers = [`""`, "''", "``", "()", "[]", "{}"].flatMap(([open = "", close = ""]) =>
    before.includes(open) ? close : [],
  );
  const cut = isEscaped(before) || before.includes('"') ? value.replace(/\\+[nr"].*/, "") : value;
  let end = cut.length;
  while (end > cut.length - 4 && [...closers, ",", ";", "."].includes(cut[end - 1] ?? "")) end--;
  return cut.slice(0, end);
}

/** What a declaration gives a variable is code, unless it is quoted. */
export function isDeclared({ before }: Pick<Assignment, "before">): boolean {
  return /\b(?:const|let|var) $/.test(before);
}

/** A token in a parser's code can look like anything. */
function isScrambledFor({ name, kind, before }: Head, value: string): boolean {
  if (kind === "vague" || isDeclared({ before })) return false;
  const isLongEnough = kind === "secret" ? value.length >= 12 && /secret|key/i.test(name) : value.length >= 6;
  return isLongEnough && isScrambled(value);
}

function lineOf(before: string): string {
  return before.slice(before.lastIndexOf("\n") + 1);
}

/** Such a line is searched again with its escapes undone, which shows where a value ends. */
function isEscaped(before: string): boolean {
  return lineOf(before).includes("\\n");
}

function read(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
