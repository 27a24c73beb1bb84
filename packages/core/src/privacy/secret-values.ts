/** What a value looks like, whatever its name. */

const REFERENCE =
  /^(?:\$(?:[{(]|[a-z_]+$|[A-Z_][A-Z\d_]*\b|\d$)|%(?:\w+%|\w?|\(\w+\)s?)$|~\/|\.{1,2}\/|\/[a-z]{3,}\/[\w./-]*$|\/Users\/|\/[a-z-]+$|[a-z]+:\/\/)|\$\{|^[\w./-]+\.(?:json|pem|key|txt|p8|p12)$/;
const STAND_IN =
  /^(?:[<{[(][\w{[( .|-]*[>}\])]*,?$|(?:[Yy]our|YOUR)[\W_])|^\.\.\.|\.\.\.$|…|REDACTED|EXAMPLE|x{5}|\*{3}/;
const COMMON_WORD =
  /^(?:pass(?:word|wd)?|pwd|secret|token|key|changeme|example|test|dummy|none|null|undefined|true|false|string|postgres|root|admin|user|x-oauth-basic|required|optional|enabled|disabled|boolean|unknown|identifier|inherit)$/i;

/** False for a variable, a path, a stand-in and a well-known default. */
export function isLiteral(value: string): boolean {
  return !REFERENCE.test(value) && !STAND_IN.test(value) && !COMMON_WORD.test(value);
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
