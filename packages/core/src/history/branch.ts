import { AT } from "../tokens/features.ts";
import { addMeasures, type Measure, measureMessage, NOTHING, subtractMeasures } from "../tokens/measure.ts";
import type { AssistantMessage, Message, SystemMessage, ToolCallBlock, ToolResultMessage } from "./message.ts";
import { once } from "./once.ts";

/** A tool call with its result. Positions count a branch's messages. */
export interface Exchange {
  reply: AssistantMessage;
  replyAt: number;
  call: ToolCallBlock;
  /** The call's place in its reply's content. */
  block: number;
  result: ToolResultMessage;
  resultAt: number;
}

/** Whether a message is part of the conversation that a model is sent. A compaction reaches it only through a fold. */
export function isSent(message: Message): boolean {
  if (message.role === "assistant") return message.outcome === "complete";
  return message.role !== "note" || (message.source !== "compaction" && message.content.length > 0);
}

/**
 * One path through a session, with what planning needs to know of it. It only grows, at a cost that depends on the
 * new message alone. System messages are held apart, so a position is the same however often the prompt changed.
 * A message's handle, as the model sees it, is its position plus one.
 */
export class Branch {
  readonly messages: Message[] = [];
  /** Each with the position of the message that follows it. */
  readonly system: { message: SystemMessage; before: number }[] = [];
  /** In the order of their results. */
  readonly exchanges: Exchange[] = [];
  /** The positions of the user's messages and of the notes, ascending. */
  readonly userPositions: number[] = [];
  readonly notePositions: number[] = [];
  /** The position of the user's last message, or -1. */
  requestAt = -1;
  /** The positions of the last compaction and of the last image, or -1. */
  compactionAt = -1;
  imageAt = -1;
  readonly #positions = new Map<string, number>();
  readonly #exchangeAt = new Map<number, Exchange>();
  readonly #measureBefore: Measure[] = [NOTHING];
  readonly #repliesBefore: number[] = [0];
  /** By model: the positions of its replies that think, and the size of its thinking before each and after the last. */
  readonly #thinking = new Map<string, { positions: number[]; sizeBefore: number[] }>();
  #openCalls: Omit<Exchange, "result" | "resultAt">[] = [];

  static of(messages: Iterable<Message>): Branch {
    const branch = new Branch();
    for (const message of messages) branch.append(message);
    return branch;
  }

  get length(): number {
    return this.messages.length;
  }

  append(message: Message): void {
    const at = this.length;
    if (message.role === "system") {
      this.system.push({ message, before: at });
      return;
    }
    const measure = isSent(message) ? measureOnce(message) : NOTHING;
    this.#measureBefore.push(addMeasures(this.#measureBefore[at] ?? NOTHING, measure));
    this.#repliesBefore.push(this.stepAt(at) + (message.role === "assistant" ? 1 : 0));
    this.messages.push(message);
    this.#positions.set(message.id, at);
    if (message.role === "user") this.requestAt = at;
    if (message.role === "user") this.userPositions.push(at);
    if (message.role === "note") this.notePositions.push(at);
    if (message.role === "note" && message.source === "compaction") this.compactionAt = at;
    if (measure[AT.image]) this.imageAt = at;
    const thinking = measure[AT.thinking];
    if (message.role === "assistant" && thinking) this.#addThinking(message.model, at, thinking);
    this.#pair(message, at);
  }

  at(position: number): Message {
    const message = this.messages[position];
    if (!message) throw new RangeError(`The branch has no message at position ${position}.`);
    return message;
  }

  positionOf(id: string): number | undefined {
    return this.#positions.get(id);
  }

  /** The exchange that the result at a position completes. A result whose call is gone has none. */
  exchangeAt(position: number): Exchange | undefined {
    return this.#exchangeAt.get(position);
  }

  /** The size of the messages in `[from, to)` that are sent. */
  measure(from: number, to: number = this.length): Measure {
    return subtractMeasures(this.#measureBefore[to] ?? NOTHING, this.#measureBefore[from] ?? NOTHING);
  }

  /** The same, as one model is sent them: without the thinking of any other. */
  measureFor(model: string, from: number, to: number): Measure {
    const own = this.#thinking.get(model);
    const before = (position: number): number => own?.sizeBefore[countBefore(own.positions, position)] ?? 0;
    return this.measure(from, to).with(AT.thinking, Math.max(0, before(to) - before(from)));
  }

  /** How many calls came before a position. Ages are counted in these steps. */
  stepAt(position: number): number {
    return this.#repliesBefore[position] ?? 0;
  }

  #addThinking(model: string, at: number, size: number): void {
    const own = this.#thinking.get(model) ?? { positions: [], sizeBefore: [0] };
    own.positions.push(at);
    own.sizeBefore.push((own.sizeBefore.at(-1) ?? 0) + size);
    this.#thinking.set(model, own);
  }

  /** Providers accept a result only straight after its call, so anything else that is sent closes the open calls. */
  #pair(message: Message, at: number): void {
    if (message.role === "toolResult") {
      const index = this.#openCalls.findIndex(({ call }) => call.id === message.toolCallId);
      const [open] = index < 0 ? [] : this.#openCalls.splice(index, 1);
      if (!open) return;
      const exchange = { ...open, result: message, resultAt: at };
      this.exchanges.push(exchange);
      this.#exchangeAt.set(at, exchange);
    } else if (message.role === "assistant") {
      this.#openCalls = (isSent(message) ? message.content : []).flatMap((call, block) =>
        call.type === "toolCall" ? { reply: message, replyAt: at, call, block } : [],
      );
    } else if (isSent(message)) this.#openCalls = [];
  }
}

/** How many of some ascending positions are before `end`. */
export function countBefore(positions: readonly number[], end: number): number {
  let [low, high] = [0, positions.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((positions[middle] as number) < end) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A branch is built again when the user moves through the tree, mostly from the same messages. */
export const measureOnce: (message: Message) => Measure = once(measureMessage);

export function handleOf(position: number): string {
  return `#${position + 1}`;
}
