import type { Usage } from "@plimsoll/core/history/message";
import type { Entry } from "./entry.ts";
import { asFields, isFields } from "./fields.ts";
import { toUsage } from "./messages.ts";

export interface Spend {
  usage: Usage;
  /** `provider/id`; null where the entry does not say, as for summaries and tools' own calls. */
  model: string | null;
}

/** Pi records spend in five places: replies, tool results, compactions, branch summaries and `usage` entries. */
export function spendOf(entry: Entry): Spend | null {
  const { message, raw } = entry;
  if (message?.role === "assistant") return { usage: message.usage, model: message.model };
  if (message?.role === "toolResult") return recorded(asFields(raw.message).usage, null);
  if (entry.type === "compaction" || entry.type === "branch_summary") return recorded(raw.usage, null);
  return entry.type === "usage" ? recorded(raw.usage, entry.model) : null;
}

function recorded(usage: unknown, model: string | null): Spend | null {
  return isFields(usage) ? { usage: toUsage(usage), model } : null;
}
