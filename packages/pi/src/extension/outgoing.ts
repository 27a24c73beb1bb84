import type { Fold } from "@plimsoll/core/fold/fold";
import type { Branch } from "@plimsoll/core/history/branch";
import { type Message, textOf } from "@plimsoll/core/history/message";
import { mergeSystem } from "@plimsoll/core/history/system-prompt";
import type { Layout, RequestPart } from "@plimsoll/core/planner/layout";
import { requestParts } from "@plimsoll/core/planner/request";
import { isRecallTool } from "@plimsoll/core/recall/tools";
import { toMessage } from "../session/messages.ts";
import { align } from "./alignment.ts";
import type { PiAdapter } from "./pi-adapter.ts";
import type { PiMessage, PiMessageOf } from "./pi-types.ts";
import { type Clean, plainId } from "./privacy/list-filter.ts";

/** Pi works out the room for the reply from the last usage in the list. After a fold that usage is of a larger request. */
function noUsage(): PiMessageOf<"assistant">["usage"] {
  const none = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  return { ...none, totalTokens: 0, cost: { ...none, total: 0 } };
}

/**
 * A planned request as Pi's messages. What the fold does not cover is taken from `list`, the hook's own copy, so that
 * what other extensions changed or added there is kept. `branch` is filtered already; the rest goes through `clean`.
 */
export function outgoingMessages(
  adapter: PiAdapter,
  branch: Branch,
  layout: Layout,
  list: PiMessage[],
  clean: Clean,
): PiMessage[] {
  const { messages, keptFrom } = adapter.history();
  const covered = layout.fold ? layout.fold.length + layout.fold.systemLength : 0;
  const { copies, extras, leading, earlier } = align(messages, covered, keptFrom, list);
  const outgoing = [
    ...(layout.fold ? systemOf(clean(systemMessagesIn(list, earlier, layout.fold))) : []),
    ...layout.prefix.flatMap((part) => (part.kind === "system" ? [] : rebuilt(part.message, adapter))),
    ...clean(leading),
  ];
  for (const part of requestParts(branch, layout).slice(layout.prefix.length)) {
    const copy = copies.get(part.message.id);
    outgoing.push(...fromCopy(part, copy && clean([copy])[0], adapter), ...clean(extras.get(part.message.id) ?? []));
  }
  return layout.fold ? outgoing : withoutRecallTools(outgoing);
}

export function withoutRecallTools(list: PiMessage[], isOurs = isRecallTool): PiMessage[] {
  return list.flatMap((message) => {
    if (message.role !== "system" || !message.toolsAdded?.some(({ name }) => isOurs(name))) return message;
    const toolsAdded = message.toolsAdded.filter(({ name }) => !isOurs(name));
    const isEmpty = toolsAdded.length === 0 && !message.content && !message.sections && !message.toolsRemoved?.length;
    return isEmpty ? [] : { ...message, toolsAdded };
  });
}

function fromCopy(part: RequestPart, copy: PiMessage | undefined, adapter: PiAdapter): PiMessage[] {
  if (part.kind === "added") return rebuilt(part.message, adapter);
  if (part.kind !== "extended" || copy?.role !== "toolResult") return copy ? [copy] : [];
  return [{ ...copy, content: [...copy.content, ...part.message.content.slice(-1).map((block) => ({ ...block }))] }];
}

const systemPlaces = new WeakMap<Fold, { end: number; places: number[] }>();

/** What a fold covers is the same from call to call, so the long list is searched once for each. */
function systemMessagesIn(list: PiMessage[], end: number, fold: Fold): PiMessage[] {
  const isSystem = (at: number): boolean => list[at]?.role === "system";
  const known = systemPlaces.get(fold);
  const places =
    known?.end === end && known.places.every(isSystem)
      ? known.places
      : [...list.keys()].filter((at) => at < end && isSystem(at));
  systemPlaces.set(fold, { end, places });
  return places.flatMap((at) => list[at] ?? []);
}

/** The prompt and tools in force after some messages, as one message. */
function systemOf(list: PiMessage[]): PiMessage[] {
  const patches = list.filter((message) => message.role === "system");
  if (patches.length <= 1) return patches;
  const merged = mergeSystem(
    patches.map((patch) => toMessage(patch, "")).filter((message) => message?.role === "system"),
  );
  if (!merged) return [];
  const declared = new Map(patches.flatMap(({ toolsAdded = [] }) => toolsAdded.map((tool) => [tool.name, tool])));
  const content = merged.content
    .map(({ text }) => text)
    .filter(Boolean)
    .join("\n\n");
  const toolsAdded = merged.toolsAdded.flatMap(({ name }) => declared.get(name) ?? []);
  return [{ role: "system", content, sections: merged.sections, toolsAdded, timestamp: merged.time }];
}

/**
 * A message of the fold, or one from before it. Thinking from before a fold is gone, so all that a provider pairs with
 * it goes too: signatures, and the item id that the Responses API has after the bar in a call's id. It is a copy, as
 * later extensions may change what we return.
 */
function rebuilt(message: Message, adapter: PiAdapter): PiMessage[] {
  const { time: timestamp } = message;
  if (message.role === "system") return [];
  if (message.role === "user" || message.role === "note") {
    return [{ role: "user", content: message.content.map((block) => ({ ...block })), timestamp }];
  }
  if (message.role === "toolResult") {
    const { toolName, isError } = message;
    const content = message.content.map((block) => ({ ...block }));
    return [{ role: "toolResult", toolCallId: plainId(message.toolCallId), toolName, isError, content, timestamp }];
  }
  const entry = adapter.context.sessionManager.getEntry(message.id);
  if (entry?.type !== "message" || entry.message.role !== "assistant") return [];
  const { api, provider, model, stopReason } = entry.message;
  const content = message.content.flatMap((block): PiMessageOf<"assistant">["content"] => {
    if (block.type !== "toolCall") return [{ type: "text", text: textOf({ content: [block] }) }];
    const { thoughtSignature: _, ...call } = block as PiMessageOf<"assistant">["content"][number] & typeof block;
    return [{ ...call, id: plainId(block.id), arguments: { ...call.arguments } }];
  });
  return [{ role: "assistant", content, api, provider, model, stopReason, usage: noUsage(), timestamp }];
}
