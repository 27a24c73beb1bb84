import { randomUUID } from "node:crypto";
import type { AssistantMessage, Usage } from "@plimsoll/core/history/message";
import type { Model, Prices } from "@plimsoll/core/models/model";
import type { Completion } from "./transport.ts";

/** What a callback gave, as a message to be stored. */
export function replyOf({ content, usage }: Completion, model: Model): Omit<AssistantMessage, "id" | "time"> {
  return {
    role: "assistant",
    content: typeof content === "string" ? [{ type: "text", text: content }] : withDistinctIds(content),
    model: model.key,
    usage: priced(usage, model.prices),
    outcome: "complete",
  };
}

/** Some servers give calls no id, or all of them one. A result is known by nothing else. */
function withDistinctIds(content: AssistantMessage["content"]): AssistantMessage["content"] {
  const taken = new Set<string>();
  return content.map((block) => {
    if (block.type !== "toolCall") return block;
    const id = block.id && !taken.has(block.id) ? block.id : `call_${randomUUID().slice(0, 8)}`;
    taken.add(id);
    return { ...block, id };
  });
}

function priced(reported: Completion["usage"], prices: Prices): Usage {
  const each = (value: (name: keyof Prices) => number): Prices => ({
    input: value("input"),
    output: value("output"),
    cacheRead: value("cacheRead"),
    cacheWrite: value("cacheWrite"),
  });
  const tokens = each((name) => Math.max(0, Math.round(reported?.[name] || 0)));
  const cost = each((name) => (tokens[name] * prices[name]) / 1e6);
  return { ...tokens, cost: { ...cost, total: cost.input + cost.output + cost.cacheRead + cost.cacheWrite } };
}
