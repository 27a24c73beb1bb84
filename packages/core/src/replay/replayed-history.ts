import type { HistorySnapshot } from "../adapter/contract.ts";
import { isSent, measureOnce } from "../history/branch.ts";
import { type AssistantMessage, type Message, promptTokens, type SystemMessage } from "../history/message.ts";
import { BASELINE } from "../planner/account.ts";
import { ARTIFACT_TOOL, isRecallTool, RECALL_TOOL } from "../recall/tools.ts";
import { COLD_CALIBRATION, tokensOf } from "../tokens/calibration.ts";

const RECALL_TOOLS = [RECALL_TOOL, ARTIFACT_TOOL];

export const UNRECORDED_PROMPT_ID = ":unrecorded";

/** Carries the recall tools for a session that did not record its prompt. */
const STAND_IN_PROMPT: SystemMessage = {
  role: "system",
  id: UNRECORDED_PROMPT_ID,
  time: 0,
  content: [],
  sections: {},
  toolsAdded: RECALL_TOOLS,
  toolsRemoved: [],
  unrecorded: true,
};

/**
 * A recorded history as it would have been under the planner: the recall tools are declared, each reply has its
 * simulated model and usage, and the compactions that a full window forced are gone.
 */
export class ReplayedHistory {
  /** The same array for as long as it only grows. */
  messages: Message[] = [];
  readonly #windowOf: (model: string) => number;
  readonly #simulated = new Map<string, Pick<AssistantMessage, "model" | "usage">>();
  /** What each recorded message became, so that starting again measures nothing twice. */
  readonly #versions = new WeakMap<Message, Message>();
  #source: readonly Message[] = [];
  #read = 0;
  #hasPrompt = false;

  /** `windowOf` gives the window of a recorded model. */
  constructor(windowOf: (model: string) => number) {
    this.#windowOf = windowOf;
  }

  follow({ messages }: HistorySnapshot): void {
    const isSame = messages === this.#source;
    const hasPrompt = (isSame && this.#hasPrompt) || messages.slice(isSame ? this.#read : 0).some(isSystem);
    if (!isSame || hasPrompt !== this.#hasPrompt) {
      [this.#source, this.#read, this.#hasPrompt] = [messages, 0, hasPrompt];
      this.messages = hasPrompt ? [] : [STAND_IN_PROMPT];
    }
    for (const [offset, message] of messages.slice(this.#read).entries()) {
      if (this.#wasForced(message, this.#read + offset)) continue;
      const version = this.#versions.get(message) ?? this.#versionOf(message);
      this.#versions.set(message, version);
      this.messages.push(version);
    }
    this.#read = messages.length;
  }

  /** Notes what a reply is to become when the recorded history gains it. */
  simulate({ id, model, usage }: AssistantMessage): void {
    this.#simulated.set(id, { model, usage });
  }

  #versionOf(message: Message): Message {
    if (message.role === "assistant") return { ...message, ...this.#simulated.get(message.id) };
    if (message.role !== "system" || this.messages.some(isSystem)) return message;
    const hasRecall = message.toolsAdded.some(({ name }) => isRecallTool(name));
    return hasRecall ? message : { ...message, toolsAdded: [...message.toolsAdded, ...RECALL_TOOLS] };
  }

  /** A session does not say why it was compacted. One with room left in its window was compacted by the user. */
  #wasForced(message: Message, index: number): boolean {
    if (message.role !== "note" || message.source !== "compaction" || message.restatesFold) return false;
    let since = 0;
    for (let at = index - 1; at >= 0; at--) {
      const earlier = this.#source[at] as Message;
      if (earlier.role === "note" && earlier.source === "compaction") return false;
      if (earlier.role === "assistant" && promptTokens(earlier.usage) > 0) {
        const tokens = promptTokens(earlier.usage) + earlier.usage.output + since;
        return tokens > this.#windowOf(earlier.model) - BASELINE.reserve;
      }
      if (isSent(earlier)) since += tokensOf(measureOnce(earlier), COLD_CALIBRATION);
    }
    return false;
  }
}

function isSystem(message: Message): boolean {
  return message.role === "system";
}
