import type { HistorySnapshot } from "@plimsoll/core/adapter/contract";
import type { Message } from "@plimsoll/core/history/message";
import { isSameJson } from "@plimsoll/core/privacy/strings";

/**
 * The engine's own copy of a loop's history. The filter and the planner read each message once, so one that the loop
 * changed in place would go out unfiltered. Comparing by value also spares a loop that converts its messages each time.
 */
export class HistoryCopy {
  #snapshot: HistorySnapshot & { messages: Message[] } = { contract: "runtime-history-v1", messages: [] };

  /** As of the last `follow`. */
  get snapshot(): HistorySnapshot {
    return this.#snapshot;
  }

  follow(source: HistorySnapshot): void {
    const known = this.#snapshot.messages;
    const changedAt = known.findIndex((message, at) => !isSameJson(message, source.messages[at]));
    const messages = changedAt < 0 ? known : known.slice(0, changedAt);
    for (const message of source.messages.slice(messages.length)) messages.push(copyOf(message));
    this.#snapshot = { ...source, messages };
  }
}

/**
 * Unlike `structuredClone` it shares what cannot change: strings, and objects that are frozen throughout. Those take no
 * memory, and are compared without being read.
 */
function copyOf<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, copyOf(item)] as const);
  if (Object.isFrozen(value) && entries.every(([key, item]) => item === value[key as keyof Value])) return value;
  return (Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as Value;
}
