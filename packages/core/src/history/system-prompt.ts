import type { SystemMessage, ToolDefinition } from "./message.ts";

/** The prompt and tools that a run of system messages leaves in force, as one message. */
export function mergeSystem(messages: readonly SystemMessage[]): SystemMessage | undefined {
  const [first] = messages;
  if (!first || messages.length === 1) return first;
  const sections = new Map<string, string>();
  const tools = new Map<string, ToolDefinition>();
  for (const message of messages) {
    for (const [name, text] of Object.entries(message.sections)) {
      if (text === null) sections.delete(name);
      else sections.set(name, text);
    }
    for (const name of message.toolsRemoved) tools.delete(name);
    for (const tool of message.toolsAdded) tools.set(tool.name, tool);
  }
  const content = messages.flatMap((message) => message.content);
  return {
    ...first,
    content,
    sections: Object.fromEntries(sections),
    toolsAdded: [...tools.values()],
    toolsRemoved: [],
  };
}
