/** What a value looks like, whatever its name. */

const REFERENCE =
  /^(?:\$(?:[{(]|\w+->|[a-z_]+$|[A-Z_][A-Z\d_]*\b|\d$)|%(?:\w+%|\w?|\(\w+\)s?)$|~\/|\.{1,2}\/|\/[a-z]{3,}\/[\w./-]*$|\/Users\/|\/[a-z-]+$|[a-z]+:\/\/)|\$\{|^[\w./-]+\.(?:json|pem|key|txt|p8|p12)$/;
const STAND_IN =
  /^(?:[<{[(][\w{[( .|-]*[>}\])]*,?$|[Yy]our[\W_]|YOUR)|^\.\.\.|\.\.\.$|[…•]|REDACTED|EXAMPLE|x{5}|\*{3}/;
const COMMON_WORD =
  /^(?:pass(?:word[12]?|wd)?|pwd|secret|token|key|changeme|example|test|dummy|none|null|undefined|true|false|string|postgres|root|admin|user|x-oauth-basic|required|optional|enabled|disabled|boolean|unknown|identifier|inherit)$/i;

/** False for a variable, a path, a stand-in and a well-known default. */
export function isLiteral(value: string): boolean {
  return !REFERENCE.test(value) && !STAND_IN.test(value) && !COMMON_WORD.test(value);
}

/** Symbols make these look like strong passwords. */
const CODE_WITH_SYMBOLS = [
  /^@(?:[a-z_]+\.)*[a-z_]*(?:password|secret|token|key)@?,?$/i, // A variable in Ruby, SQL or Maven.
  /^(?::[a-z_]+|#\{[a-zA-Z_.]+\}|%env\([\w:]+\)%|\$[a-z_]+\[\w+\])[,;]?$/, // A symbol, an interpolation or a list's item.
  /^[A-Za-z][a-z][A-Za-z_]+(?:::[a-z_]{3,}\w*\(|->[a-z_]{3})/, // A call or a member in Rust, C++ or PHP.
  /^(?:required|nullable|sometimes)\|[a-z]{3}/, // Laravel's validation rules.
  /^\(\d+m?s\)$/, // A test's duration.
];

export function isCodeWithSymbols(value: string): boolean {
  return CODE_WITH_SYMBOLS.some((pattern) => pattern.test(value));
}

/** Whether a value mixes letters and digits, or changes case too often to be words. */
export function isRandom(value: string): boolean {
  if (/\s/.test(value) || !/[A-Za-z]/.test(value)) return false;
  return /\d/.test(value) || (value.length >= 16 && !isWords(value));
}

/** Whether a value reads as a name in code, such as `oauth2AccessToken` or `test-api-key-123`. */
export function isWords(value: string): boolean {
  // In one case and with no separator, a random run of letters cannot be told from a word.
  if (/^(?:[a-z\d]+|[A-Z\d]+)$/.test(value)) return /^[A-Za-z]+\d?$/.test(value) && !/[^aeiouy]{5}/i.test(value);
  const parts = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^_.-]/g) ?? [];
  const words = parts.filter(
    (part) => /^[A-Za-z][a-z]{2,}$|^[A-Z]{3,}$/.test(part) && /[aeiouy]|^(?:str|pwd|jwt)$/i.test(part),
  );
  const others = parts.length - words.length;
  return others <= 2 && words.length >= others && words.join("").length >= value.replace(/[_.-]/g, "").length * 0.7;
}

/** A variable, a format, a stand-in or a mask. */
const TEMPLATE =
  /^(?:\$[{(]+[A-Za-z_][a-zA-Z_]{2}|\$\{\w+\}|\$\{\{|\$[A-Z_]{3}[A-Z\d_]*(?![a-z!@#%^*])\b|\$[a-z_]+(?:$|->|\[["'$\d]|\.[a-z])|%[sdv]\b|%(?:[A-Z_]+%|\(\w+\))|[#<{[]{1,2}[A-Za-z][a-zA-Z_. -]{2,}(?:!r)?[>}\]]|\{[a-z_]+\[|~\/|[a-z]+:\/\/)|REDACTED|\*{3}|[^ -~]/;
/** How a comparison, a call, a string, a list or a regular expression starts. */
const OPENS_CODE =
  /^(?:=[=>`"']|[A-Za-z][a-z]{2}[A-Za-z_.]*(?:\(["'`/\\]|\[\d+\]|`|\.[a-z]{3}\w*\()|function\(|(?:true|false|null)\b|(?:[([][rbf]?|[rbf]|\\+)["']|["']{1,2}[+.,;)}\]]|qr\/|\(?\[\^|\/\^|\/.*\/[a-z]{0,4}$|\|?\\+[sdw/])/;
/** Symbols where no language puts them. */
const NOT_CODE = /[@^~%]|(?<!\.)#|[A-Za-z\d]\$[A-Za-z!]|\w![\w!#$*&]|\w[*&][A-Za-z]|\d[!$*&]$/;

/** Whether a value has symbols in it, as a strong password does, and is too disorderly to be code. */
export function isScrambled(value: string): boolean {
  if (!/[^\w.,/+=-]/.test(value) || new Set(value).size < 5) return false;
  if (TEMPLATE.test(value) || OPENS_CODE.test(value)) return false;
  if (NOT_CODE.test(value)) return true;
  const inWords = value.match(/[A-Z]?[a-z]{3,}|[A-Z_]{4,}/g)?.join("").length ?? 0;
  return value.length >= 8 && inWords < value.length * 0.45 && !/^[a-z_$(!]{1,4}[.[(),]|^[-\d.]+\W*$/.test(value);
}

const CODE_OR_SENTENCE =
  /^\W|[,;:{(\\]$|^[A-Z].*\.$|[(){}<>[\]=|`"]|: | [-+*/?&%]+ |^(?:await|new|yield|not|typeof) | (?:if|or|as) /;
/** The words of a parameter's description, a form's label and an error message. */
const ABOUT_A_PASSWORD =
  /\b(?:users?|username|account|auth\w*|login|server|proxy|database|client|str|string|bytes|bool|optional|required|default\w*|must|should|characters|used?|none|invalid|incorrect|denied|found|such|enter|empty|missing|\w*crypt\w*|keys?|files?|directory|stored|kept|vault)\b|^(?!my |super |very |top ).*\b(?:pass(?:word|phrase)|secret)/i;

/** Whether several unquoted words are a password. In an env file nothing else would stand there but a command. */
export function isPassphrase(words: string, inEnvFile: boolean): boolean {
  if (words === "" || CODE_OR_SENTENCE.test(words) || STAND_IN.test(words)) return false;
  return inEnvFile ? !/ [-.~/$&]/.test(words) : !ABOUT_A_PASSWORD.test(words);
}
