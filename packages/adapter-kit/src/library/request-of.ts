import type { Branch } from "@plimsoll/core/history/branch";
import {
  type SystemMessage,
  type ToolCallBlock,
  type ToolDefinition,
  toolCallsOf,
} from "@plimsoll/core/history/message";
import { mergeSystem } from "@plimsoll/core/history/system-prompt";
import type { Model } from "@plimsoll/core/models/model";
import type { Layout, RequestPart } from "@plimsoll/core/planner/layout";
import { requestParts } from "@plimsoll/core/planner/request";
import { ARTIFACT_TOOL, RECALL_TOOL } from "@plimsoll/core/recall/tools";
import type { PlannedRequest, RequestMessage } from "./planned-request.ts";

export const RECALL_TOOLS: readonly ToolDefinition[] = [RECALL_TOOL, ARTIFACT_TOOL];

export function requestOf(branch: Branch, layout: Layout, model: Model): PlannedRequest {
  const parts = requestParts(branch, layout);
  const system = mergeSystem(parts.map(({ message }) => message).filter((message) => message.role === "system"));
  const declared = system?.toolsAdded ?? [];
  const missing = layout.fold ? RECALL_TOOLS.filter(({ name }) => !declared.some((tool) => tool.name === name)) : [];
  const messages = withEveryResult(parts.flatMap((part) => sendable(part, model) ?? []));
  return { model, system: promptOf(system), tools: [...declared, ...missing], messages };
}

export function promptOf(system: SystemMessage | undefined): string {
  const texts = system ? [...system.content.map(({ text }) => text), ...Object.values(system.sections)] : [];
  return texts.filter(Boolean).join("\n\n");
}

function sendable({ kind, message }: RequestPart, model: Model): RequestMessage | undefined {
  if (message.role === "system") return undefined;
  if (message.role === "assistant") {
    if (kind !== "detached" && message.model === model.key) return message.content.length > 0 ? message : undefined;
    // Thinking and its signatures are bound to one model, and to all that came before them.
    const content = message.content
      .filter((block) => block.type !== "thinking")
      .map((block) => (block.type === "toolCall" ? { ...block, thoughtSignature: undefined } : block));
    return content.length > 0 ? { ...message, content } : undefined;
  }
  const sent =
    message.role === "note"
      ? { role: "user" as const, id: message.id, time: message.time, content: message.content }
      : message;
  if (model.acceptsImages || sent.content.every(({ type }) => type === "text")) return sent;
  const omitted = { type: "text", text: "(An image, which this model cannot take.)" } as const;
  return { ...sent, content: sent.content.map((block) => (block.type === "image" ? omitted : block)) };
}

/** A loop that was stopped among its tools leaves calls without results, which providers refuse. */
function withEveryResult(messages: RequestMessage[]): RequestMessage[] {
  const paired: RequestMessage[] = [];
  let open: ToolCallBlock[] = [];
  for (const message of [...messages, undefined]) {
    if (message?.role === "toolResult") open = open.filter(({ id }) => id !== message.toolCallId);
    else {
      paired.push(...open.map(missingResult));
      open = message ? toolCallsOf(message) : [];
    }
    if (message) paired.push(message);
  }
  return paired;
}

function missingResult({ id, name }: ToolCallBlock): RequestMessage {
  const content = [{ type: "text" as const, text: "No result was recorded for this call." }];
  return { role: "toolResult", id: `${id}:missing`, time: 0, toolCallId: id, toolName: name, isError: true, content };
}
