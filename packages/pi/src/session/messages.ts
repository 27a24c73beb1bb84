/** Pi's messages in the neutral history model. No I/O and no Pi import, so the extension can use it on live objects. */

import {
  type Block,
  type Message,
  type NoteMessage,
  promptTokens,
  type SystemMessage,
  type Usage,
} from "@plimsoll/core/history/message";
import { asAmount, asFields, asList, asText, asTime, type Fields, isFields } from "./fields.ts";

// The model is sent these exact words, so they are Pi's (MIT), and a test holds them to its `convertToLlm`.
const COMPACTION_OPENING = "The conversation history before this point was compacted into the following summary:";
const BRANCH_OPENING = "The following is a summary of a branch that this conversation came back from:";

/** Stands for the model of a reply that none wrote: OpenClaw stores its own notices as replies. */
export const NO_MODEL = "no model";

const TEXT = ["text"] as const;
const INPUT = ["text", "image"] as const;
const REPLY = ["text", "thinking", "toolCall"] as const;

/** Converts one of Pi's `AgentMessage`s. Null for what Pi never sends: an excluded shell command or an unknown role. */
export function toMessage(agentMessage: unknown, id: string, fallbackTime = 0): Message | null {
  const raw = asFields(agentMessage);
  const time = asTime(raw.timestamp) || fallbackTime;
  switch (raw.role) {
    case "assistant":
      return assistantMessage(raw, id, time);
    case "toolResult":
      return {
        role: "toolResult",
        id,
        time,
        content: toBlocks(raw.content, INPUT),
        toolCallId: asText(raw.toolCallId),
        toolName: asText(raw.toolName),
        isError: raw.isError === true,
      };
    case "user":
      return { role: "user", id, time, content: toBlocks(raw.content, INPUT) };
    case "system":
      return systemMessage(raw, id, time);
    case "bashExecution":
      return raw.excludeFromContext ? null : noteMessage("shell", shellText(raw), id, time);
    case "custom":
    case "hookMessage":
      return noteMessage("extension", raw.content, id, time);
    case "compactionSummary":
      return noteMessage(
        "compaction",
        `${COMPACTION_OPENING}\n\n<summary>\n${asText(raw.summary)}\n</summary>`,
        id,
        time,
      );
    case "branchSummary":
      return noteMessage("branchSummary", `${BRANCH_OPENING}\n\n<summary>\n${asText(raw.summary)}</summary>`, id, time);
    default:
      return null;
  }
}

export function noteMessage(source: NoteMessage["source"], content: unknown, id: string, time: number): NoteMessage {
  return { role: "note", id, time, source, content: toBlocks(content, INPUT) };
}

/** Pi lets a context edit replace the content of these messages only. */
export function isEditable(message: Message): boolean {
  return message.role === "note" ? message.source === "extension" : message.role !== "system";
}

/** An editable message, with the content that a `context_edit` gave it. */
export function withReplacement(message: Message, replacement: Fields): Message {
  if (message.role === "system") return message;
  if (message.role === "assistant") return { ...message, content: toBlocks(replacement.content, REPLY) };
  return { ...message, content: toBlocks(replacement.content, INPUT) };
}

export function modelKey(provider: unknown, model: unknown): string {
  const id = asText(model) || "unknown";
  if (asText(provider)) return `${provider}/${id}`;
  // Models are the keys of plain objects, which all have a `constructor` already.
  return id in Object.prototype ? `unknown/${id}` : id;
}

export function toUsage(value: unknown): Usage {
  const raw = asFields(value);
  const prices = asFields(raw.cost);
  const cost = {
    input: asAmount(prices.input),
    output: asAmount(prices.output),
    cacheRead: asAmount(prices.cacheRead),
    cacheWrite: asAmount(prices.cacheWrite),
    total: asAmount(prices.total),
  };
  if (cost.total === 0 && prices.total !== 0) cost.total = cost.input + cost.output + cost.cacheRead + cost.cacheWrite;
  const usage: Usage = {
    input: Math.round(asAmount(raw.input)),
    output: Math.round(asAmount(raw.output)),
    cacheRead: Math.round(asAmount(raw.cacheRead)),
    cacheWrite: Math.round(asAmount(raw.cacheWrite)),
    cost,
  };
  if (raw.reasoning !== undefined && raw.reasoning !== null) usage.reasoning = Math.round(asAmount(raw.reasoning));
  const unlisted = Math.round(asAmount(raw.totalTokens)) - promptTokens(usage) - usage.output;
  if (usage.input === 0 && unlisted > 0) {
    usage.unlisted = unlisted;
    cost.input ||= Math.max(0, cost.total - cost.output - cost.cacheRead - cost.cacheWrite);
  }
  return usage;
}

function assistantMessage(raw: Fields, id: string, time: number): Message {
  const message: Message = {
    role: "assistant",
    id,
    time,
    content: toBlocks(raw.content, REPLY),
    model: raw.provider === "openclaw" ? NO_MODEL : modelKey(raw.provider, raw.model),
    usage: toUsage(raw.usage),
    outcome: raw.stopReason === "error" || raw.stopReason === "aborted" ? raw.stopReason : "complete",
  };
  if (typeof raw.errorMessage === "string") message.errorMessage = raw.errorMessage;
  return message;
}

function systemMessage(raw: Fields, id: string, time: number): SystemMessage {
  const sections = Object.entries(asFields(raw.sections)).map(([name, text]) => [
    name,
    text === null ? null : asText(text),
  ]);
  return {
    role: "system",
    id,
    time,
    content: toBlocks(raw.content || [], TEXT),
    sections: Object.fromEntries(sections),
    toolsAdded: asList(raw.toolsAdded)
      .filter(isFields)
      .map((tool) => ({ name: asText(tool.name), description: asText(tool.description), parameters: tool.parameters })),
    toolsRemoved: asList(raw.toolsRemoved).map((tool) => asText(asFields(tool).name)),
  };
}

function shellText(raw: Fields): string {
  const output = asText(raw.output);
  const paragraphs = [`Ran \`${asText(raw.command)}\`\n${output ? `\`\`\`\n${output}\n\`\`\`` : "(no output)"}`];
  if (raw.cancelled) paragraphs.push("(command cancelled)");
  else if (typeof raw.exitCode === "number" && raw.exitCode !== 0) {
    paragraphs.push(`Command exited with code ${raw.exitCode}`);
  }
  if (raw.truncated) paragraphs.push(`[Output truncated${fullOutputNote(raw)}]`);
  return paragraphs.join("\n\n");
}

function fullOutputNote(raw: Fields): string {
  if (asText(raw.fullOutputPath)) return `. Full output: ${raw.fullOutputPath}`;
  return asText(raw.fullOutputError) ? `. Could not save the full output: ${raw.fullOutputError}` : "";
}

/** Pi's own array where every block is well formed; else a copy, with blocks repaired or left out. */
function toBlocks<Type extends Block["type"]>(
  content: unknown,
  types: readonly Type[],
): Extract<Block, { type: Type }>[] {
  type Allowed = Extract<Block, { type: Type }>;
  const blocks = typeof content === "string" ? [{ type: "text", text: content }] : asList(content);
  const isAllowed = (block: unknown): block is Allowed => isBlock(block) && types.includes(block.type as Type);
  return blocks.every(isAllowed) ? blocks : blocks.map(repaired).filter(isAllowed);
}

/** Whether a message with this role keeps a block, as it is or repaired. */
export function keepsBlock(role: Message["role"], block: unknown): boolean {
  return toBlocks([block], role === "assistant" ? REPLY : role === "system" ? TEXT : INPUT).length > 0;
}

function isBlock(block: unknown): block is Block {
  if (!isFields(block)) return false;
  switch (block.type) {
    case "text":
      return typeof block.text === "string";
    case "toolCall":
      return typeof block.id === "string" && typeof block.name === "string" && isFields(block.arguments);
    case "thinking":
      return (
        typeof block.thinking === "string" &&
        (block.thinkingSignature === undefined || typeof block.thinkingSignature === "string")
      );
    case "image":
      return typeof block.data === "string" && typeof block.mimeType === "string";
    default:
      return false;
  }
}

/** A damaged call is kept, so that its result still has a call to belong to; so is thinking with a null signature. */
function repaired(block: unknown): unknown {
  if (isBlock(block) || !isFields(block)) return block;
  if (block.type === "thinking") return { ...block, thinkingSignature: undefined };
  if (block.type !== "toolCall") return block;
  return { ...block, id: asText(block.id), name: asText(block.name), arguments: asFields(block.arguments) };
}
