import type { Message } from "../history/message.ts";
import { checksum } from "../planner/checksum.ts";
import type { Classified, Classifier } from "./classifier.ts";
import { isOpen, type Policy } from "./destination.ts";
import { Echoes } from "./echoes.ts";
import { highest, type Level, type Restriction } from "./levels.ts";
import type { Receipt } from "./provenance.ts";
import { hasSignedThinking, type Redacted, Redactor, withoutThinking } from "./redactor.ts";
import type { Scans } from "./scans.ts";
import type { Secret } from "./secrets.ts";
import { isSameJson, textsOf } from "./strings.ts";

/** Restricted text that was taken out of the message `id`. */
export interface Withheld extends Restriction {
  id: string;
  characters: number;
}

/** A secret that was replaced in the message `id`. It holds the value: mask that before you show or store it. */
export interface FoundSecret extends Secret {
  id: string;
}

/** A branch as one policy lets it out. Each message keeps its position and its id. */
export class FilteredHistory {
  readonly policy: Policy;
  readonly #scans: Scans;
  readonly #classifier: Classifier;
  readonly #redactor: Redactor;
  readonly #redacted: Redacted[] = [];
  readonly #indexes = new Map<string, number>();
  #source: readonly Message[] = [];
  #messages: Message[] = [];
  #needles = 0;
  #changes = "";
  #differs = false;

  constructor(policy: Policy, classifier: Classifier, scans: Scans) {
    [this.policy, this.#classifier, this.#scans] = [policy, classifier, scans];
    this.#redactor = new Redactor(policy, scans);
  }

  /** The source itself while nothing differs. Otherwise the same array for as long as it only grows. */
  get messages(): readonly Message[] {
    return this.#differs ? this.#messages : this.#source;
  }

  /** What to keep in the record of a call that is sent this history. */
  get receipt(): Receipt | undefined {
    return this.#differs ? { policy: this.policy, changes: this.#changes } : undefined;
  }

  /** The highest level on the branch. */
  get highest(): Level {
    return highest(this.#classifier.levels);
  }

  /** The highest level that this history still holds, which anything written from it inherits. */
  get level(): Level {
    return highest([...this.#classifier.levels].filter((level) => this.policy.allowed.includes(level)));
  }

  /** Changes whenever loose text would be filtered differently. */
  get revision(): number {
    return this.#needles;
  }

  /** What holds for the whole of a message, apart from what is marked in it. */
  restrictionOf(id: string): Restriction | undefined {
    return this.#classifier.classified[this.#indexes.get(id) ?? -1]?.whole;
  }

  /** One item for each message, level and cause. */
  withheld(): Withheld[] {
    const items = new Map<string, Withheld>();
    for (const { message, removals } of this.#redacted) {
      for (const { label, characters } of removals) {
        if (label.kind !== "restricted") continue;
        const { level, cause } = label;
        const key = `${message.id} ${level} ${cause}`;
        items.set(key, { id: message.id, level, cause, characters: characters + (items.get(key)?.characters ?? 0) });
      }
    }
    return [...items.values()];
  }

  /** One item for each message and secret. */
  secrets(): FoundSecret[] {
    return this.#redacted.flatMap(({ message, removals }) => {
      const secrets = new Set(removals.flatMap(({ label }) => (label.kind === "secret" ? label.secret : [])));
      return [...secrets].map((secret) => ({ ...secret, id: message.id }));
    });
  }

  /** Filters text that is not in the history. If it derives from a message, such as a result's full output, name that. */
  text(text: string, derivedFromId?: string): string {
    if (isOpen(this.policy)) return text;
    const source = this.#classifier.classified[this.#indexes.get(derivedFromId ?? "") ?? -1];
    const content = [{ type: "text" as const, text }];
    const loose: Message =
      source?.message.role === "toolResult"
        ? { ...source.message, content }
        : { role: "note", source: "extension", id: "", time: 0, content };
    const inherited = source?.whole.level ?? (derivedFromId === undefined ? "normal" : this.highest);
    return textsOf(this.message(loose, inherited).message).join("");
  }

  /** Filters a message that is not in the history. `held` is the highest level that it still holds. */
  message(message: Message, inherited: Level): { message: Message; held: Level } {
    const item = this.#classifier.classify(message, inherited);
    const labels = [...item.spans.values()].flat().map(({ label }) => label);
    const levels = labels.flatMap((label) => (label.kind === "restricted" ? label.level : []));
    const held = highest(levels.filter((level) => this.policy.allowed.includes(level)));
    return { message: this.#redactor.message(item).message, held };
  }

  /** A last check of text that should be clean. Excerpts may have parted a marker from its quotes, so only pairs count. */
  recheck(text: string): string {
    const { marked, spans } = this.#scans.scan(text);
    const certain = spans.filter((_, index) => !marked[index] || marked[index].inner !== undefined);
    return this.#redactor.text(text, certain);
  }

  /** Takes what the classifier has gained. Only `PrivacyFilter` calls it. */
  catchUp(source: readonly Message[]): void {
    const { classified } = this.#classifier;
    const revised = this.#takeNeedles();
    const earlier = this.#messages;
    if (revised) [this.#messages, this.#changes, this.#differs] = [[], "", false];
    for (let index = this.#messages.length; index < classified.length; index++) {
      const next = this.#next(classified[index] as Classified, index);
      const before = earlier[index];
      this.#differs ||= next !== source[index];
      this.#messages.push(before && isSameJson(before, next) ? before : next);
    }
    this.#source = source;
  }

  #next(item: Classified, index: number): Message {
    const { message, removals } = this.#redacted[index] ?? this.#redactor.message(item);
    this.#redacted[index] = { message, removals };
    this.#indexes.set(message.id, index);
    // A provider may refuse signed thinking unless all before it is as it was when the thinking was made.
    const isStale =
      message.role === "assistant" && (item.receipt?.changes ?? "") !== this.#changes && hasSignedThinking(message);
    if (removals.length > 0) this.#changes = checksum([this.#changes, message.id, ...textsOf(message)]);
    return isStale ? withoutThinking(message) : message;
  }

  /** Text that turns out to be private is masked in earlier messages too. Returns whether that changed any. */
  #takeNeedles(): boolean {
    const { needles, classified } = this.#classifier;
    const added = needles.slice(this.#needles).filter(({ label }) => this.#redactor.forbids(label));
    this.#needles = needles.length;
    if (added.length === 0) return false;
    const fresh = new Echoes();
    for (const needle of added) for (const echoes of [fresh, this.#redactor.echoes]) echoes.add(needle);
    let revised = false;
    for (const [index, before] of this.#redacted.entries()) {
      const item = classified[index] as Classified;
      if (!textsOf(item.message).some((text) => fresh.find(text).length > 0)) continue;
      const after = this.#redactor.message(item);
      revised ||= !isSameJson(before.message, after.message);
      this.#redacted[index] = after;
    }
    return revised;
  }
}
