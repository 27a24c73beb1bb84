/** Values that a name gives away: `DB_PASSWORD=…` in an env file, or `apiKey: "…"` in code, settings and prose. */

import { ASSIGNMENT, type Assignment, assignmentAt, isDeclared } from "./assignments.ts";
import { isEnvName } from "./secret-names.ts";
import { isCodeWithSymbols, isLiteral, isRandom, isWords } from "./secret-values.ts";
import type { SecretMatch } from "./secrets.ts";

const CALL =
  /^[A-Za-z_][\w.?!]*[([<](?:$|(?:[A-Za-z_][\w.,]*)?[)\]>][,;]?$|["'])|^(?:process\.env|os\.environ|self\.|args\.)|^=/;
const EXPRESSION =
  /^[A-Za-z_][\w.?!]*[([<]|^[A-Za-z_]+(?:\??\.[A-Za-z_]\w*)+!?$|^\w+\.[A-Z]\w*Key$|^[=>]|^[&*!][A-Za-z_.-]+$/;
const VERSION = /^(?:\w+:)?[~^<>=v]{0,2}\d+\.\d+\.(?:\d|x\b)|^workspace:/;
/** A name in code, or a label, that speaks of a secret. */
const MENTION = /pass(?:w|phrase)|pwd|hash|token|credential|(?:Str|String|Field|Type|Screen|Value)$/i;
const NAME_OR_SENTENCE = /^[A-Z]+(?:_[A-Z]+)+$|^[A-Z][A-Za-z]*(?: [A-Za-z]+){3}/;
/** The word for a password in a translated label. */
const TRANSLATION =
  /contraseña|senha|wachtwoord|kennwort|hasło|heslo|lösenord|salasana|şifre|парол|密[码碼]|パスワード|비밀번호/i;
/** A header, a URN or a grant type, which names a secret and is none. */
const NAME_OF_A_SECRET = /^urn:|^[Xx]-[\w-]*-(?:[Tt]oken|[Kk]ey)\b|^(?:access|refresh|id)_token$/;
/** What leads to a field of a query, a connection string, a command or a log, and not to an argument in code. */
const BEFORE_A_FIELD = /(?:[?&;]|[^\s,(] ['"]?(?!this\.|self\.)[\w.=-]*)$/;
const TYPE_NAME = /^[&*]?[A-Z][A-Za-z]*\d{0,5}(?:Credentials?|Token|(?:Private|Signing)?Key(?:Pair)?),?$/;
/** What follows a type or a macro's name in a C header: a function, another macro or a string of bytes. */
const C_CODE = /[(\\]|^[A-Z\d]+(?:_[A-Z\d]+){2,}$/;
const FIXTURE = /^(?:test|fake|dummy|mock|wrong|invalid)/i;

export function assignedSecrets(text: string): SecretMatch[] {
  const found: SecretMatch[] = [];
  const pattern = Object.assign(ASSIGNMENT, { lastIndex: 0 });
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

function ruleOf(assignment: Assignment): string | undefined {
  if (!isSecret(assignment)) return undefined;
  return isEnvName(assignment.name) ? "env-value" : /password/i.test(assignment.kind) ? "password" : "assigned-token";
}

function isSecret(assignment: Assignment): boolean {
  const { name, kind, joint, value, form } = assignment;
  if (form === "phrase") return true;
  if (isCodeWithSymbols(value) || isType(assignment) || (joint !== "=" && VERSION.test(value))) return false;
  if (kind === "maybePassword") return !isLoose(joint) && isUnmistakable(assignment);
  if (form === "scrambled")
    return (
      !isLoose(joint) ||
      (kind === "password" && (joint !== " " || /^--|^password$/.test(name)) && !/=$/.test(assignment.before))
    );
  if (value.length < 4 || !isLiteral(value)) return false;
  const isLabel = NAME_OR_SENTENCE.test(value) && (kind !== "password" || MENTION.test(value));
  if (joint !== "=" && isLabel) return false;
  if (form !== "quoted" && isDeclared(assignment)) return false;
  if (isYamlPassword(assignment)) return true;
  if (isCode(value, form) || (form === "quoted" && NAME_OF_A_SECRET.test(value))) return false;
  if (kind === "vague") return isToken(value, 16) && (!isLoose(joint) || (name.includes("_") && !C_CODE.test(value)));
  return isEnvSecret(assignment) || isOtherSecret(assignment);
}

/** As in `private_key: Ed25519PrivateKey`. No password has such a type, and an environment variable has none. */
function isType({ name, kind, joint, value, form }: Assignment): boolean {
  return form !== "quoted" && joint.startsWith(":") && kind === "secret" && !isEnvName(name) && TYPE_NAME.test(value);
}

function isUnmistakable({ value, form }: Assignment): boolean {
  if (/^(?:[/~]|[A-Z]:\\)/.test(value)) return false;
  if (form === "scrambled") return !value.includes('":');
  return isLiteral(value) && !isCode(value, form) && isToken(value, 8);
}

/** `my_dog_rex` or `my.dog.rex` would be a variable in code, where the line before opens or continues a list. */
function isYamlPassword({ kind, joint, value, form, before }: Assignment): boolean {
  const isYaml = form === "setting" && joint.startsWith(":") && /[^\s,;{(/]\s*\n[ +-]*$/.test(before);
  return (
    isYaml &&
    kind === "password" &&
    /^[\w.]{8,}$/.test(value) &&
    !MENTION.test(value) &&
    !/\.(?:str|Secret)/.test(value)
  );
}

function isCode(value: string, form: Assignment["form"]): boolean {
  if (form === "envLine") return CALL.test(value);
  return form !== "quoted" && (EXPRESSION.test(value) || isMemberOrOperation(value));
}

/** Names joined by dots or operators, such as `asn1js.OctetString` or `options?.key??null`. */
function isMemberOrOperation(value: string): boolean {
  const names = value.split(/[^\w$]+/);
  return (
    /\w\??\.#?[a-zA-Z]|\d,[a-z]{3}|[=!]==|\|\||\?\?/.test(value) &&
    names.every((name) => name.length <= 2 || /^[a-z]+\d[a-z]*$/.test(name) || isWords(name))
  );
}

/** An environment variable that is named as a secret holds one, however plain it looks. */
function isEnvSecret({ name, kind, joint, value, form, before }: Assignment): boolean {
  if (!isEnvName(name) || isDeclared({ before }) || isLoose(joint)) return false;
  if (joint !== "=" && (form === "bare" || (MENTION.test(value) && /^[A-Za-z_]+$/.test(value)))) return false;
  if (kind === "password") return true;
  if (/^[\d.]{1,9}$|^id_|^[a-z]{0,5}tokens?$/.test(value)) return false;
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
  if (form === "quoted")
    return isRandom(value) || !(MENTION.test(value) || TRANSLATION.test(value) || /^[A-Z].* /.test(value));
  if (MENTION.test(value) && (isIdentifier(value) || name.endsWith(value)) && form !== "envLine") return false;
  if (isRandom(value)) return true;
  if (form === "bare") return joint === "=" && BEFORE_A_FIELD.test(before);
  return !/[,;]$/.test(value) && (form === "envLine" || !isIdentifier(value));
}

/** After a space or a comma most words are prose, or the next item of a list. */
function isLooseSecret({ name, kind, value, form, before }: Assignment): boolean {
  if (kind !== "password") return isToken(value, 20) && /^[\w.~+/=-]+$/.test(value) && !/\/.*\./.test(value);
  const isSql = form === "quoted" && /with $/i.test(before);
  const isNetrc =
    name === "password" && /(?:\bmachine \S+|\bdefault)\s+(?:\S+[:-]\s*)?login \S+\s+(?:\S+[:-]\s*)?$/.test(before);
  const isOption = /^--\w/.test(name) && /^[a-z\d]/.test(value) && form === "quoted";
  const isRandomWord = value.length >= 8 && isRandom(value) && !(MENTION.test(value) && isIdentifier(value));
  return (
    isSql ||
    isNetrc ||
    isOption ||
    (isRandomWord && !/[<>[\]()]|-(?:encod|hash|encrypt)ed$/.test(value) && (name !== "passwd" || form === "quoted"))
  );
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
