import type { Message } from "@plimsoll/core/history/message";
import type { FilteredHistory } from "@plimsoll/core/privacy/filtered-history";
import { highest, type Level } from "@plimsoll/core/privacy/levels";
import { isSameJson } from "@plimsoll/core/privacy/strings";
import { toMessage } from "../../session/messages.ts";
import type { PiMessage, PiMessageOf } from "../pi-types.ts";

/** Filters Pi's messages, in the order in which they are sent. */
export type Clean = (messages: PiMessage[]) => PiMessage[];

/** One request's filtering, and the highest level that it let out of what is not in the history. */
export interface Pass {
  clean: Clean;
  held: Level;
}

/**
 * Filters the lists that Pi hands to its hooks. A copy of a stored message gets that message's filtered form. Anything
 * else, such as another extension's message or its change to a stored one, is filtered on its own.
 */
export class ListFilter {
  #source: readonly Message[] = [];
  #read = 0;
  #indexes = new Map<string, number[]>();
  /** The last pass's other messages. Reusing these objects saves scanning them on each call. */
  #loose = new Map<string, Message>();

  begin(source: readonly Message[], view: FilteredHistory): Pass {
    this.#catchUp(source);
    const [known, loose] = [this.#loose, new Map<string, Message>()];
    const unpaired = new Set<string>();
    this.#loose = loose;

    const filterLoose = (seen: Message, similar: number[]): Message => {
      const key = `${keyOf(seen)} ${loose.size}`;
      const earlier = known.get(key);
      const message = earlier && saysTheSame(earlier, seen) ? earlier : seen;
      loose.set(key, message);
      const levels = similar.map((index) => view.restrictionOf(source[index]?.id ?? "")?.level);
      const inherited = similar.length === 0 && isDerived(seen) ? view.highest : highest(levels);
      const filtered = view.message(message, inherited);
      pass.held = highest([pass.held, filtered.held]);
      return filtered.message === message ? seen : filtered.message;
    };
    const cleanOne = (copy: PiMessage): PiMessage => {
      const seen = toMessage(copy, "");
      if (!seen) return copy;
      const similar = this.#indexes.get(keyOf(seen)) ?? [];
      const same = similar.filter((index) => saysTheSame(source[index] as Message, seen));
      const changed = view.messages[same.find((index) => view.messages[index] !== source[index]) ?? -1];
      const filtered = same.length > 0 ? (changed ?? seen) : filterLoose(seen, similar);
      return withPlainIds(filtered === seen ? copy : rewritten(copy, filtered), copy, unpaired);
    };
    const pass: Pass = { clean: (messages) => messages.map(cleanOne), held: "normal" };
    return pass;
  }

  #catchUp(source: readonly Message[]): void {
    if (source !== this.#source) [this.#source, this.#read, this.#indexes] = [source, 0, new Map()];
    for (; this.#read < source.length; this.#read++) {
      const key = keyOf(source[this.#read] as Message);
      const indexes = this.#indexes.get(key) ?? [];
      this.#indexes.set(key, indexes);
      indexes.push(this.#read);
    }
  }
}

/** Pi's copies carry no ids. */
function keyOf(message: Message): string {
  return `${message.role} ${message.time} ${message.role === "toolResult" ? message.toolCallId : ""}`;
}

function saysTheSame(a: Message, b: Message): boolean {
  if (!isSameJson(a.content, b.content)) return false;
  return (
    a.role !== "system" || b.role !== "system" || isSameJson([a.sections, a.toolsAdded], [b.sections, b.toolsAdded])
  );
}

/** Whether a message of unknown origin may have been written from anything on the branch. */
function isDerived(message: Message): boolean {
  return message.role === "note" ? message.source !== "extension" : /^(?:assistant|toolResult)$/.test(message.role);
}

/** A copy, as later extensions may change what we return. */
function rewritten(copy: PiMessage, message: Message): PiMessage {
  const filtered = structuredClone(message);
  if (copy.role === "system" && filtered.role === "system") {
    const content = filtered.content.map(({ text }) => text).join("\n\n");
    const toolsAdded = copy.toolsAdded?.map((tool, index) => ({ ...tool, ...filtered.toolsAdded[index] }));
    return { ...copy, content, sections: copy.sections && filtered.sections, toolsAdded } as PiMessage;
  }
  const keepsRole = copy.role === "assistant" || copy.role === "toolResult";
  return {
    ...(keepsRole ? copy : { role: "user", timestamp: copy.timestamp }),
    content: filtered.content,
  } as PiMessage;
}

/** The Responses API pairs a reasoning item with the id after the bar in a call's id, and refuses one without the other. */
export function plainId(callId: string): string {
  return callId.split("|")[0] ?? callId;
}

function withPlainIds(message: PiMessage, original: PiMessage, unpaired: Set<string>): PiMessage {
  if (message.role === "toolResult" && unpaired.has(message.toolCallId)) {
    return { ...message, toolCallId: plainId(message.toolCallId) };
  }
  if (message === original || message.role !== "assistant" || original.role !== "assistant") return message;
  if (thinks(message) || !thinks(original)) return message;
  const content = message.content.map((block) => {
    if (block.type !== "toolCall") return block;
    unpaired.add(block.id);
    return { ...block, id: plainId(block.id) };
  });
  return { ...message, content };
}

function thinks({ content }: PiMessageOf<"assistant">): boolean {
  return content.some(({ type }) => type === "thinking");
}
