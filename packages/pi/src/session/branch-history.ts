import type { HistorySnapshot } from "@plimsoll/core/adapter/contract";
import { isSent } from "@plimsoll/core/history/branch";
import type { Message } from "@plimsoll/core/history/message";
import type { PrivacyNote } from "@plimsoll/core/privacy/provenance";
import type { Entry } from "./entry.ts";
import { asFields } from "./fields.ts";
import { isEditable, noteMessage, withReplacement } from "./messages.ts";
import { privacyNoteOf } from "./privacy-notes.ts";

/** A path of Pi's entries as the engine's history. A live session, the inspector and replay all read it through this. */
export class BranchHistory {
  #messages: Message[] = [];
  /** How many of them the engine may have read. */
  #published = 0;
  #cacheWarmedAt = 0;
  #hasPrompt = false;
  /** For each entry, the index of its message, or of the next one if it has none. */
  readonly #indexes = new Map<string, number>();
  /** The index of the first message that Pi itself still sends. */
  keptFrom = 0;
  readonly privacyNotes: PrivacyNote[] = [];

  get messages(): readonly Message[] {
    return this.#messages;
  }

  hasEntry(id: string): boolean {
    return this.#indexes.has(id);
  }

  messageOf(id: string): Message | undefined {
    const message = this.#messages[this.#indexes.get(id) ?? -1];
    return message?.id === id ? message : undefined;
  }

  snapshot(): HistorySnapshot & { privacyNotes: readonly PrivacyNote[] } {
    this.#published = this.#messages.length;
    const { messages, privacyNotes } = this;
    return { contract: "runtime-history-v1", messages, cacheWarmedAt: this.#cacheWarmedAt, privacyNotes };
  }

  add(entry: Entry): void {
    this.#indexes.set(entry.id, this.#messages.length);
    const note = privacyNoteOf(entry);
    if (note) this.privacyNotes.push(note);
    else if (entry.type === "compaction") this.#compact(entry);
    else if (entry.type === "context_edit") this.#edit(entry);
    else if (entry.type === "usage" && entry.kind === "cache_warm") this.#cacheWarmedAt = entry.time;
    else if (entry.message) this.#messages.push(entry.message);
    this.#hasPrompt ||= entry.message?.role === "system";
  }

  /** Puts another version in a message's place, or withdraws it. */
  replace(index: number, version: Message | null): void {
    const old = this.#messages[index];
    if (!old) return;
    if (index < this.#published) [this.#messages, this.#published] = [this.#messages.slice(), 0];
    this.#messages[index] = version ?? noteMessage("extension", [], old.id, old.time);
  }

  #compact({ id, message, checkpoint, firstKeptEntryId, raw }: Extract<Entry, { type: "compaction" }>): void {
    this.keptFrom = this.#indexes.get(firstKeptEntryId ?? id) ?? this.#messages.length;
    const keptFromId = this.#messages.slice(this.keptFrom).find(({ role }) => role !== "system")?.id;
    // The checkpoint repeats the system messages before it, where there are any.
    if (checkpoint && !this.#hasPrompt) this.#messages.push(checkpoint);
    this.#hasPrompt ||= checkpoint !== null;
    const restatesFold = asFields(asFields(raw.details).plimsoll).version === 1;
    if (message?.role === "note") this.#messages.push({ ...message, keptFromId, restatesFold });
  }

  #edit({ targetId, replacement }: Extract<Entry, { type: "context_edit" }>): void {
    const index = this.#indexes.get(targetId) ?? -1;
    const target = this.#messages[index];
    // Pi hides each failed attempt before it retries. Those were never sent, so nothing changes.
    if (target?.id !== targetId || (target.role === "assistant" && !isSent(target))) return;
    if (!replacement) this.replace(index, null);
    else if (isEditable(target)) this.replace(index, withReplacement(target, replacement));
  }
}
