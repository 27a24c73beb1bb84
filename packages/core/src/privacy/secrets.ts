export interface SecretMatch {
  rule: string;
  start: number;
  end: number;
}

export type FindSecrets = (text: string) => SecretMatch[];

/** The host supplies these, as the rule set and the keyed hash need Node. */
export interface SecretScanner {
  find(text: string): SecretMatch[];
  /** At least ten hex digits: always the same for a value, and of no help in guessing it. */
  digest(value: string): string;
}

export interface Secret {
  rule: string;
  value: string;
  placeholder: string;
}

/** One word, so that it can stand in a URL, a shell command or a JSON string. */
export const PLACEHOLDER = /REDACTED_SECRET_[0-9a-f]{10}/g;

export function secretOf(rule: string, value: string, scanner: SecretScanner): Secret {
  return { rule, value, placeholder: `REDACTED_SECRET_${scanner.digest(value).slice(0, 10)}` };
}

/** A password such as `myproject` is masked where it is set. Masking it everywhere would take paths and code with it. */
export function isDistinctive(value: string): boolean {
  return value.length >= 6 && !/^(?:[a-z_-]{1,15}|\d{1,8})$/.test(value);
}
