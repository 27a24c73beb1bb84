import type { Block, Message } from "@plimsoll/core/history/message";
import type { EntryText } from "@plimsoll/engine/index/records";
import type { Entry } from "./entry.ts";
import { asFields } from "./fields.ts";

/** Fields of an unfamiliar record that hold bookkeeping or opaque bytes. */
const NOT_TEXT = /^(?:type|role|id|parentId|timestamp|mimeType)$|signature$/i;

/** Every string and number in a value, as it was meant: in JSON, the `n` of `\n` would join the next word. */
function valuesIn(root: unknown, skip?: RegExp): string[] {
  const found: string[] = [];
  const pending = [root];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === "string" || typeof value === "number") found.push(String(value));
    else if (typeof value === "object" && value !== null && !(skip && asFields(value).type === "image")) {
      for (const [name, child] of Object.entries(value).reverse()) if (!skip?.test(name)) pending.push(child);
    }
  }
  return found;
}

function blockText(block: Block): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "thinking":
      return block.thinking;
    case "toolCall":
      return [block.name, ...valuesIn(block.arguments)].join("\n");
    case "image":
      return "";
  }
}

function messageTexts(message: Message): string[] {
  const texts = message.content.map(blockText);
  if (message.role === "assistant" && message.errorMessage) texts.push(message.errorMessage);
  if (message.role !== "system") return texts;
  return [...texts, ...valuesIn([message.sections, message.toolsAdded.map((tool) => [tool.name, tool.description])])];
}

function textsOf(entry: Entry): string[] {
  switch (entry.type) {
    case "message":
    case "custom_message":
      return entry.message ? messageTexts(entry.message) : valuesIn(entry.raw.message, NOT_TEXT);
    case "compaction":
    case "branch_summary":
      return [entry.summary];
    case "context_edit":
      return valuesIn(entry.replacement, NOT_TEXT);
    case "label":
      return [entry.label];
    case "session_info":
      return [entry.name];
    case "custom":
    case "unknown":
      return valuesIn(entry.raw, NOT_TEXT);
    case "usage":
    case "model_change":
    case "thinking_level_change":
      return [];
  }
}

/** All of an entry that a person could read, sent to the model or not. */
export function entryText(entry: Entry): EntryText {
  return { role: entry.type === "message" ? entry.role : entry.type, text: textsOf(entry).join("\n") };
}
