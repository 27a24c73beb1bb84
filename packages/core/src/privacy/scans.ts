import type { Message } from "../history/message.ts";
import { type Marked, markedIn } from "./markers.ts";
import { asShown, findAsShown } from "./reading.ts";
import { kindOfName } from "./secret-names.ts";
import { type Secret, type SecretScanner, secretOf } from "./secrets.ts";
import type { Span } from "./spans.ts";

/** The markers and secrets in one string. No setting changes them. */
interface Scan {
  marked: Marked[];
  spans: Span[];
}

const CLEAN: Scan = { marked: [], spans: [] };

/** Scans each message once, however often the branch, the destination or the settings change. */
export class Scans {
  /** Each secret seen so far, by its placeholder. */
  readonly secrets = new Map<string, Secret>();
  readonly #scanner: SecretScanner;
  readonly #byValue = new Map<string, Secret>();
  readonly #scans = new WeakMap<Message, Map<string, Scan>>();

  constructor(scanner: SecretScanner) {
    this.#scanner = scanner;
  }

  of(message: Message, text: string): Scan {
    const scans = this.#scans.get(message) ?? new Map<string, Scan>();
    const scan = scans.get(text) ?? this.scan(text);
    this.#scans.set(message, scans.set(text, scan));
    return scan;
  }

  scan(text: string): Scan {
    const marked = findAsShown(text, markedIn);
    const spans = marked.map(
      ({ start, end, level }): Span => ({ start, end, label: { kind: "restricted", level, cause: "marker" } }),
    );
    for (const { rule, start, end } of this.#scanner.find(text)) {
      spans.push({ start, end, label: { kind: "secret", secret: this.secret(rule, text.slice(start, end)) } });
    }
    return spans.length > 0 ? { marked, spans } : CLEAN;
  }

  /** A field's name may give its value away, as in a tool's argument `password`. */
  ofField(key: string, text: string): Span[] {
    const [match] = kindOfName(key) ? this.#scanner.find(JSON.stringify({ [key]: text })) : [];
    const isWhole = match?.start === key.length + '{"":"'.length;
    return isWhole
      ? [{ start: 0, end: text.length, label: { kind: "secret", secret: this.secret(match.rule, text) } }]
      : [];
  }

  /** A search may have coloured part of the value, which is still the same secret. */
  secret(rule: string, written: string): Secret {
    const value = asShown(written);
    const secret = this.#byValue.get(value) ?? secretOf(rule, value, this.#scanner);
    this.#byValue.set(value, secret);
    this.secrets.set(secret.placeholder, secret);
    return secret;
  }
}
