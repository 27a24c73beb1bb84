import type { Message, SystemMessage, ToolDefinition } from "@plimsoll/core/history/message";
import { mergeSystem } from "@plimsoll/core/history/system-prompt";
import { isRecallTool } from "@plimsoll/core/recall/tools";
import { promptOf, RECALL_TOOLS } from "../library/request-of.ts";
import type { NewMessage } from "./new-message.ts";

/**
 * The message that gives a history this prompt and these tools, unless it has them. They are in the history so that
 * they are filtered like the rest, and the inspector shows them.
 */
export function systemPatch(
  messages: readonly Message[],
  { system, tools }: { system?: string; tools?: readonly ToolDefinition[] },
): NewMessage | undefined {
  const reserved = tools?.find(({ name }) => isRecallTool(name));
  if (reserved) throw new Error(`Plimsoll has a tool of its own named ${reserved.name}. Give yours another name.`);
  const stored = mergeSystem(messages.filter((message) => message.role === "system"));
  const before = stored?.toolsAdded ?? [];
  const after = tools || !stored ? [...(tools ?? []), ...RECALL_TOOLS] : before;
  const known = new Set(before.map(keyOf));
  const toolsAdded = after.filter((tool) => !known.has(keyOf(tool)));
  const toolsRemoved = before.map(({ name }) => name).filter((name) => !after.some((tool) => tool.name === name));
  const sections: SystemMessage["sections"] =
    system === undefined || system === promptOf(stored) ? {} : { preamble: system };
  const changes = toolsAdded.length + toolsRemoved.length + Object.keys(sections).length;
  return changes > 0 ? { role: "system", content: [], sections, toolsAdded, toolsRemoved } : undefined;
}

function keyOf({ name, description, parameters }: ToolDefinition): string {
  return JSON.stringify([name, description, parameters]);
}
