import { isSent } from "../history/branch.ts";
import type { AssistantMessage, Message, ToolResultMessage } from "../history/message.ts";
import { type EvidenceKind, legibleText, type Use, usesOf } from "./uses.ts";
import { WordIndex } from "./word-index.ts";

/** A message as it was first stored. */
export interface Original {
  id: string;
  /** Later messages have higher ones. */
  order: number;
  /** What a model can read of it. */
  text: string;
}

/** An earlier string that a reply used, and the newest message before that reply to hold it. */
export interface Clue {
  text: string;
  source: Original;
}

/** One use of earlier text. A request showed it only if it showed every clue. */
export interface Evidence {
  kind: EvidenceKind;
  /** The file that it is about, if any. */
  path: string | null;
  clues: Clue[];
}

export interface CallLabels {
  reply: AssistantMessage;
  /** Empty for a reply that failed. */
  evidence: Evidence[];
  /** The user's newest message, and the tool results that came since the reply before. */
  request: Original | undefined;
  fresh: Original[];
}

/** A read is a reread if this share of its lines had been seen. The rest may have been edited since. */
const REREAD_SHARE = 0.75;

/** Labels a branch's calls from their replies. It only reads the history, and no planner is ever given its labels. */
export class Hindsight {
  readonly #usesOf: typeof usesOf;
  readonly #index = new WordIndex();
  readonly #originals: Original[] = [];
  readonly #byId = new Map<string, { original: Original; content: Message["content"] }>();
  readonly #answers = new Map<string, number>();
  #read = 0;
  #request: Original | undefined;
  #fresh: Original[] = [];

  /** `findUses` stands in for the rules where the evidence is known. */
  constructor(findUses: typeof usesOf = usesOf) {
    this.#usesOf = findUses;
  }

  /** Labels each reply that it has not yet seen. `messages` may only grow, and a reply's results must come with it. */
  *follow(messages: readonly Message[]): Generator<CallLabels> {
    while (this.#read < messages.length) {
      const message = messages[this.#read++] as Message;
      const text = message.role !== "system" && isSent(message) ? legibleText(message) : undefined;
      const labels = message.role === "assistant" && this.#label(message, text, resultsFrom(messages, this.#read));
      if (text !== undefined) this.#add(message, text);
      if (labels) yield labels;
    }
  }

  /** Undefined for text that was never stored so: a summary, a fold, an edited message. */
  originalOf(message: Message): Original | undefined {
    const held = this.#byId.get(message.id);
    const isSame = held && (held.content === message.content || held.original.text === legibleText(message));
    return isSame ? held.original : undefined;
  }

  /** How many of a reply's tool calls got a result. */
  answersTo(reply: Message): number {
    return this.#answers.get(reply.id) ?? 0;
  }

  #add(message: Message, text: string): void {
    const original = { id: message.id, order: this.#index.add(text), text };
    this.#originals.push(original);
    this.#byId.set(message.id, { original, content: message.content });
    if (message.role === "user") this.#request = original;
    if (message.role === "toolResult") this.#fresh.push(original);
    if (message.role === "assistant") this.#fresh = [];
  }

  #label(reply: AssistantMessage, text: string | undefined, results: ToolResultMessage[]): CallLabels {
    const calls = new Set(reply.content.flatMap((block) => (block.type === "toolCall" ? block.id : [])));
    this.#answers.set(reply.id, results.filter(({ toolCallId }) => calls.has(toolCallId)).length);
    const evidence =
      text === undefined ? [] : this.#usesOf(reply, text, results).flatMap((use) => this.#evidenceOf(use));
    return { reply, evidence, request: this.#request, fresh: this.#fresh.slice() };
  }

  #evidenceOf({ kind, path, strings }: Use): Evidence[] {
    const clues: Clue[] = [];
    for (const text of strings) {
      const order = this.#index.newest(text);
      if (order >= 0) clues.push({ text, source: this.#originals[order] as Original });
    }
    const fewest = kind === "reread" ? strings.length * REREAD_SHARE : 0;
    return clues.length > 0 && clues.length >= fewest ? [{ kind, path, clues }] : [];
  }
}

function resultsFrom(messages: readonly Message[], from: number): ToolResultMessage[] {
  const results: ToolResultMessage[] = [];
  for (let at = from; at < messages.length && messages[at]?.role !== "assistant"; at++) {
    const message = messages[at];
    if (message?.role === "toolResult") results.push(message);
  }
  return results;
}
