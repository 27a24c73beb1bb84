import { PRIVACY_LEVELS } from "@plimsoll/core/config/schema";
import { type Message, textOf, toolCallsOf } from "@plimsoll/core/history/message";
import type { Policy } from "@plimsoll/core/privacy/destination";
import { Echoes, SHORTEST_NEEDLE } from "@plimsoll/core/privacy/echoes";
import { PrivacyFilter } from "@plimsoll/core/privacy/filter";
import type { Secret, SecretScanner } from "@plimsoll/core/privacy/secrets";
import { hidden, type Span } from "@plimsoll/core/privacy/spans";
import { mapStrings, textsOf } from "@plimsoll/core/privacy/strings";
import type { Entry } from "@plimsoll/pi/session/entry";
import { oneLine } from "@plimsoll/pi/session/one-line";
import { subjectOfCall } from "@plimsoll/pi/session/tool-arguments";
import type { OpenSession } from "../session/open-session.ts";
import type { EntryRecord } from "../session/open-session-records.ts";
import type { Part } from "../session/request-pieces.ts";

const SECRETS_ONLY: Policy = {
  allowed: PRIVACY_LEVELS,
  redactSecrets: true,
  defaultClassification: "normal",
  paths: {},
};

interface SessionSecret {
  /** The placeholder of its first value. */
  id: string;
  rule: string;
  /** A private key is replaced line by line, but is one secret. */
  values: string[];
  /** The entry that it first appears in. */
  entryId: string;
}

/** Each secret in a session file: on any branch, and also where an edit took it out later. */
export class SessionSecrets {
  readonly all: SessionSecret[] = [];
  readonly #byPlaceholder = new Map<string, SessionSecret>();
  /** Values that are too short for `#values`. */
  readonly #short: Secret[] = [];
  readonly #session: OpenSession;
  readonly #filter: PrivacyFilter;
  readonly #messages: Message[] = [];
  readonly #values = new Echoes();
  /** The entry behind each id in `#messages`. */
  readonly #entryIds = new Map<string, string>();
  #held = new Map<string, Secret[]>();
  /** One long entry can hold thousands of secrets, each shown with its label. */
  readonly #labels = new Map<EntryRecord, string>();
  #read = 0;

  constructor(session: OpenSession, scanner: SecretScanner) {
    this.#session = session;
    this.#filter = new PrivacyFilter(scanner, { workingDirectory: "/", home: "/" });
  }

  /** Scans what the file has gained. */
  follow(): void {
    const records = this.#session.tree.nodes.slice(this.#read);
    if (records.length === 0) return;
    for (const entry of this.#session.load(records)) {
      for (const message of this.#messagesOf(entry)) {
        this.#messages.push(message);
        this.#entryIds.set(message.id, entry.id);
      }
    }
    this.#read += records.length;
    this.#labels.clear();
    const found = this.#filter.apply({ messages: this.#messages }, SECRETS_ONLY).secrets();
    this.#held = Map.groupBy(found, ({ id }) => id);
    for (const { id, ...secret } of found) this.#keep(secret, this.#entryIds.get(id) ?? id);
  }

  /** The secrets that some placeholders stand for, each once. */
  named(placeholders: Iterable<string>): SessionSecret[] {
    return [...new Set([...placeholders].flatMap((name) => this.#byPlaceholder.get(name) ?? []))];
  }

  count(placeholders: readonly string[]): number {
    return new Set(placeholders.map((placeholder) => this.#byPlaceholder.get(placeholder) ?? placeholder)).size;
  }

  /** What Pi alone sends to a model in one part of a context. */
  inPart({ entry, checkpoint, edit }: Part, model: string): Secret[] {
    const ids = checkpoint ? [`${entry.id}:checkpoint`] : [(edit ?? entry).id];
    if (entry.model === model) ids.push(`${ids[0]}:thinking`);
    return entry.sent ? ids.flatMap((id) => this.#held.get(id) ?? []) : [];
  }

  /** The values that a message holds, wherever it came from. */
  inMessage(message: Message): Secret[] {
    const spans = textsOf(message).flatMap((text) => this.#find(text));
    return [...new Set(spans.flatMap(({ label }) => (label.kind === "secret" ? label.secret : [])))];
  }

  /** Mask a text before cutting it: half of a value is not found. */
  mask(text: string): string {
    return hidden(text, this.#find(text));
  }

  labelOf(record: EntryRecord): string {
    const label = this.#labels.get(record) ?? this.#maskedLabel(record);
    this.#labels.set(record, label);
    return label;
  }

  /** An entry's own label is an opening, which may end in the middle of a value. */
  #maskedLabel(record: EntryRecord): string {
    const call = record.toolResult?.call;
    const source = call ? this.#session.tree.get(call.entryId) : record;
    const message = source && this.#held.has(source.id) ? this.#session.body(source).message : null;
    if (!message || message.role === "system") return this.mask(record.label);
    const calls = toolCallsOf(message).map((block) => {
      const values = mapStrings(block.arguments, (text) => this.mask(text));
      return `${block.name} ${subjectOfCall({ ...block, arguments: values })}`;
    });
    const failure = message.role === "assistant" ? (message.errorMessage ?? "") : "";
    return oneLine(this.mask(call ? (calls[call.index] ?? "") : textOf(message) || calls.join(", ") || failure));
  }

  #keep(secret: Secret, entryId: string): void {
    const { rule, value, placeholder } = secret;
    if (this.#byPlaceholder.has(placeholder)) return;
    const last = this.all.at(-1);
    const continues = rule === "private-key" && last?.rule === rule && last.entryId === entryId;
    const kept: SessionSecret = continues ? last : { id: placeholder, rule, entryId, values: [] };
    if (!continues) this.all.push(kept);
    kept.values.push(value);
    this.#byPlaceholder.set(placeholder, kept);
    if (value.length < SHORTEST_NEEDLE) this.#short.push(secret);
    else this.#values.add({ text: value, label: { kind: "secret", secret } });
  }

  #find(text: string): Span[] {
    const spans = this.#values.find(text);
    for (const secret of this.#short) {
      const { value } = secret;
      for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
        spans.push({ start, end: start + value.length, label: { kind: "secret", secret } });
      }
    }
    return spans;
  }

  /** Thinking is scanned apart, as it is sent only to the model that wrote it. */
  #messagesOf(entry: Entry): Message[] {
    if (entry.type === "compaction") return [entry.checkpoint, entry.message].flatMap((message) => message ?? []);
    const message = entry.message ?? this.#editedBy(entry);
    if (message?.role !== "assistant") return message ? [message] : [];
    const { thinking = [], other = [] } = Object.groupBy(message.content, ({ type }) =>
      type === "thinking" ? type : "other",
    );
    return [
      { ...message, content: other },
      { ...message, id: `${message.id}:thinking`, content: thinking, errorMessage: undefined },
    ];
  }

  #editedBy(entry: Entry): Message | null {
    const { tree } = this.#session;
    const target = entry.type === "context_edit" && entry.replacement ? tree.get(entry.targetId) : undefined;
    const edit = tree.get(entry.id) ?? null;
    const message = target?.editable ? this.#session.messageOf({ entry: target, checkpoint: false, edit }) : null;
    return message && { ...message, id: entry.id };
  }
}
