import { checksum } from "../planner/checksum.ts";
import { isSameJson } from "../privacy/strings.ts";

/** How a request stands to the one before it. Only `extends` leaves a provider's or a runtime's state usable. */
export type PrefixMatch = { fingerprint: string } & (
  | { relation: "extends" /** The request before, all of which this one starts with. */; prefix: Prefix }
  | { relation: "first" | "scope-changed" | "prefix-changed" }
);

export interface Prefix {
  fingerprint: string;
  /** In items. */
  length: number;
}

/**
 * Fingerprints one session's requests, as they leave the privacy filter. Whether one extends the last is decided by
 * comparing their values, never by the checksum. Only new items are read through: an item that is the same object, or
 * is made of the same strings, costs a few pointer comparisons. So items must not be changed in place afterwards.
 */
export class PrefixFingerprint {
  #scope: string | undefined;
  readonly #items: unknown[] = [];
  /** At each index: the fingerprint of the scope and so many items. */
  readonly #links: string[] = [];

  /** `scope` is all else that the state depends on, as JSON: the model, its revision, options, the privacy policy. */
  advance(scope: unknown, items: readonly unknown[]): PrefixMatch {
    const [scopeText, lastScope] = [JSON.stringify([scope]), this.#scope];
    const prefix = { fingerprint: this.#links.at(-1) ?? "", length: this.#items.length };
    if (scopeText !== lastScope) {
      [this.#scope, this.#items.length, this.#links[0]] = [scopeText, 0, checksum([scopeText])];
    }
    const comparable = Math.min(items.length, this.#items.length);
    let shared = 0;
    while (shared < comparable && isSameJson(items[shared], this.#items[shared])) shared++;
    [this.#items.length, this.#links.length] = [shared, shared + 1];
    let fingerprint = this.#links[shared] as string;
    for (const item of items.slice(shared)) {
      fingerprint = checksum([fingerprint, JSON.stringify([item])]);
      this.#items.push(item);
      this.#links.push(fingerprint);
    }
    if (scopeText !== lastScope) return { fingerprint, relation: lastScope === undefined ? "first" : "scope-changed" };
    return shared === prefix.length
      ? { fingerprint, relation: "extends", prefix }
      : { fingerprint, relation: "prefix-changed" };
  }
}
