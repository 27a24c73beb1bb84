/** The lines of `plimsoll-history-v1`. They are a subset of Pi's version 3, so the inspector reads them as they are. */

import { type Message, promptTokens } from "@plimsoll/core/history/message";
import { splitKey } from "@plimsoll/core/models/model";
import * as z from "zod";

export const HISTORY_FORMAT = "plimsoll-history-v1";

const text = z.object({ type: z.literal("text"), text: z.string() });
const input = z.array(z.union([text, z.object({ type: z.literal("image"), data: z.string(), mimeType: z.string() })]));
const thinking = z.object({
  type: z.literal("thinking"),
  thinking: z.string(),
  thinkingSignature: z.string().optional(),
});
const toolCall = z.object({
  type: z.literal("toolCall"),
  id: z.string(),
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  thoughtSignature: z.string().optional(),
});
const amount = z.number().min(0);
const amounts = { input: amount, output: amount, cacheRead: amount, cacheWrite: amount };

const storedMessage = z.discriminatedUnion("role", [
  z.object({
    role: z.literal("system"),
    content: z.array(text),
    sections: z.record(z.string(), z.string().nullable()),
    toolsAdded: z.array(z.object({ name: z.string(), description: z.string(), parameters: z.unknown() })),
    toolsRemoved: z.array(z.object({ name: z.string() }).transform(({ name }) => name)),
  }),
  z.object({ role: z.literal("user"), content: input }),
  z.object({
    role: z.literal("toolResult"),
    content: input,
    toolCallId: z.string(),
    toolName: z.string(),
    isError: z.boolean(),
  }),
  z.object({
    role: z.literal("assistant"),
    content: z.array(z.union([text, thinking, toolCall])),
    provider: z.string(),
    model: z.string(),
    usage: z.object({ ...amounts, reasoning: amount.optional(), cost: z.object({ ...amounts, total: amount }) }),
    stopReason: z.enum(["stop", "length", "toolUse", "error", "aborted"]),
    errorMessage: z.string().optional(),
  }),
]);

const entry = z.object({
  type: z.literal("message", "this line is no message, so another program, such as Pi, has written to the file"),
  id: z.string(),
  parentId: z.string().nullable(),
  timestamp: z.iso.datetime(),
  message: storedMessage,
});

export function headerRecord(id: string, time: number, cwd: string): object {
  return { type: "session", version: 3, format: HISTORY_FORMAT, id, timestamp: new Date(time), cwd };
}

export function recordOf(message: Message, parentId: string | null): object {
  const { id, time, ...fields } = message;
  return {
    type: "message",
    id,
    parentId,
    timestamp: new Date(time),
    message: { ...fields, ...storedFields(message), timestamp: time },
  };
}

function storedFields(message: Message): object {
  if (message.role === "system") return { toolsRemoved: message.toolsRemoved.map((name) => ({ name })) };
  if (message.role !== "assistant") return {};
  const { outcome, usage, content } = message;
  const [provider, model] = splitKey(message.model);
  const ending = content.some(({ type }) => type === "toolCall") ? "toolUse" : "stop";
  return {
    provider,
    model,
    usage: { ...usage, totalTokens: promptTokens(usage) + usage.output },
    stopReason: outcome === "complete" ? ending : outcome,
    outcome: undefined,
  };
}

/** Throws, naming the field, if the record is not one of ours. */
export function readRecord(record: unknown): { message: Message; parentId: string | null } {
  const { data, error } = entry.safeParse(record);
  if (error) throw new Error(`${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}`);
  const { id, parentId, message } = data;
  const time = Date.parse(data.timestamp);
  if (message.role !== "assistant") return { message: { ...message, id, time }, parentId };
  const { provider, model, stopReason, ...fields } = message;
  const outcome = stopReason === "error" || stopReason === "aborted" ? stopReason : "complete";
  return { message: { ...fields, id, time, model: `${provider}/${model}`, outcome }, parentId };
}
