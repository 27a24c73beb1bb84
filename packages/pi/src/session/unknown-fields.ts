/** What an entry holds beyond Pi's documented format, so that a viewer can show it rather than drop it. */

import type { Entry } from "./entry.ts";
import { asFields, type Fields } from "./fields.ts";
import { keepsBlock } from "./messages.ts";

const ENTRY_FIELDS: Record<Entry["type"], string> = {
  message: "message",
  custom_message: "customType content display details",
  compaction: "summary firstKeptEntryId firstKeptEntryIndex tokensBefore systemMessage usage details fromHook",
  branch_summary: "summary fromId usage details fromHook",
  context_edit: "targetId replacement",
  usage: "kind provider model usage note",
  custom: "customType data",
  model_change: "provider modelId model",
  thinking_level_change: "thinkingLevel",
  label: "targetId label",
  session_info: "name",
  unknown: "",
};

const CUSTOM_FIELDS = "customType content display details";

const MESSAGE_FIELDS = new Map([
  ["system", "content sections toolsAdded toolsRemoved"],
  ["user", "content"],
  [
    "assistant",
    "content api provider model responseModel responseId providerThinkingLevel thinkingLevel diagnostics usage " +
      "stopReason deferred errorMessage rawStopReason endTurn durationMs",
  ],
  ["toolResult", "toolCallId toolName content details usage isError durationMs nestedCalls"],
  ["bashExecution", "command output exitCode cancelled truncated fullOutputPath fullOutputError excludeFromContext"],
  ["custom", CUSTOM_FIELDS],
  ["hookMessage", CUSTOM_FIELDS],
  ["compactionSummary", "summary tokensBefore"],
  ["branchSummary", "summary fromId"],
]);

/** The fields by which to know each kind of entry that changes what the model is sent. */
const TELLING_FIELDS = [
  ["summary", "firstKeptEntryId"],
  ["summary", "fromId"],
  ["customType", "content"],
  ["targetId", "replacement"],
];

/** Whether an entry is one of Pi's own under a wrong type or role. Forks of Pi add types and roles of their own. */
export function isMisnamed(entry: Entry): boolean {
  const { raw } = entry;
  const message = asFields(raw.message);
  if (entry.type === "unknown") {
    return "role" in message || TELLING_FIELDS.some((names) => names.every((name) => name in raw));
  }
  if (entry.type !== "message" || MESSAGE_FIELDS.has(entry.role)) return false;
  return /^\W*(?:user|system)?\W*$/i.test(entry.role) || "stopReason" in message || "toolCallId" in message;
}

/** For an unknown type or role, that is everything but the links and the time. */
export function unknownFieldsOf(entry: Entry): Fields {
  const fields = without(entry.raw, `type id parentId timestamp ${ENTRY_FIELDS[entry.type]}`);
  if (entry.type !== "message") return fields;
  const known = MESSAGE_FIELDS.get(entry.role);
  if (!known) return { ...fields, message: entry.raw.message };
  return { ...fields, ...without(asFields(entry.raw.message), `role timestamp ${known}`) };
}

/** The content that the entry's neutral message had to leave out. */
export function unknownBlocksOf(entry: Entry): unknown[] {
  const { content } = entry.type === "message" ? asFields(entry.raw.message) : entry.raw;
  if (!entry.message || typeof content === "string" || content === undefined || content === null) return [];
  if (!Array.isArray(content)) return [content];
  const { role } = entry.message;
  return content.filter((block) => !keepsBlock(role, block));
}

function without(fields: Fields, names: string): Fields {
  const known = names.split(" ");
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !known.includes(name)));
}
