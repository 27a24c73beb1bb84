/** The history model that every runtime's messages are converted to. */

export interface TextBlock {
  type: "text";
  text: string;
}

export interface ThinkingBlock {
  type: "thinking";
  thinking: string;
  /** Opaque to us. A provider may bind it to everything before it in the request. */
  thinkingSignature?: string;
}

export interface ToolCallBlock {
  type: "toolCall";
  id: string;
  name: string;
  arguments: Record<string, unknown>;
  /** Signed thinking that some providers attach to the call itself. */
  thoughtSignature?: string;
}

export interface ImageBlock {
  type: "image";
  /** Base64. */
  data: string;
  mimeType: string;
}

export type Block = TextBlock | ThinkingBlock | ToolCallBlock | ImageBlock;

/** What a provider reported for one call. `input` leaves out cached tokens; `cost` is in dollars. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `output` that was thinking, where the provider says. */
  reasoning?: number;
  /** Uncached prompt tokens that only the call's total shows, in a record whose `input` was blanked. */
  unlisted?: number;
  cost: { input: number; output: number; cacheRead: number; cacheWrite: number; total: number };
}

export interface ToolDefinition {
  name: string;
  description: string;
  parameters: unknown;
}

interface MessageBase {
  /** The id of the entry that holds the message, unique within its session. */
  id: string;
  /** Epoch milliseconds. */
  time: number;
}

/** The first declares the prompt and tools. Later ones patch them: a null section is deleted. */
export interface SystemMessage extends MessageBase {
  role: "system";
  content: TextBlock[];
  sections: Record<string, string | null>;
  toolsAdded: ToolDefinition[];
  toolsRemoved: string[];
  /** It stands for a prompt and tools that were sent but not recorded, and holds only what was added to those. */
  unrecorded?: true;
}

export interface UserMessage extends MessageBase {
  role: "user";
  content: (TextBlock | ImageBlock)[];
}

export interface AssistantMessage extends MessageBase {
  role: "assistant";
  content: (TextBlock | ThinkingBlock | ToolCallBlock)[];
  /** `provider/id`. */
  model: string;
  usage: Usage;
  /** Replies that ended in `error` or `aborted` are stored, but never sent to a model again. */
  outcome: "complete" | "error" | "aborted";
  errorMessage?: string;
}

export interface ToolResultMessage extends MessageBase {
  role: "toolResult";
  content: (TextBlock | ImageBlock)[];
  toolCallId: string;
  toolName: string;
  isError: boolean;
}

/** Text that a runtime sends in the user's role although the user did not write it. `content` is as it is sent. */
export interface NoteMessage extends MessageBase {
  role: "note";
  content: (TextBlock | ImageBlock)[];
  source: "compaction" | "branchSummary" | "shell" | "extension";
  /** For a compaction: the first message that the runtime keeps sending after it. */
  keptFromId?: string;
  /** For a compaction: it is one of ours, so a fold says all that it does but for a model's points. */
  restatesFold?: boolean;
}

export type Message = SystemMessage | UserMessage | AssistantMessage | ToolResultMessage | NoteMessage;

export function promptTokens(usage: Usage): number {
  return usage.input + usage.cacheRead + usage.cacheWrite;
}

/** For sums and the cache's share of them, which a blanked `input` would otherwise put at 100%. */
export function billedPromptTokens(usage: Usage): number {
  return promptTokens(usage) + (usage.unlisted ?? 0);
}

/** The text blocks of a message, joined. */
export function textOf(message: { content: readonly Block[] }): string {
  let text: string | undefined;
  for (const block of message.content) {
    if (block.type === "text") text = text === undefined ? block.text : `${text}\n${block.text}`;
  }
  return text ?? "";
}

export function imagesOf(message: { content: readonly Block[] }): ImageBlock[] {
  return message.content.filter((block) => block.type === "image");
}

export function toolCallsOf(message: { content: readonly Block[] }): ToolCallBlock[] {
  return message.content.filter((block) => block.type === "toolCall");
}
