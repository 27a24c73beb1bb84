import type { AssistantMessage, ToolCallBlock } from "@plimsoll/core/history/message";
import { parseJson } from "@plimsoll/core/history/parse-json";
import * as z from "zod";
import { serverError } from "./server-error.ts";
import { type Completion, TransportError } from "./transport.ts";

const [text, count] = [z.string().nullish(), z.number().nullish()];
const callDelta = z.object({ index: count, id: text, function: z.object({ name: text, arguments: text }).nullish() });
const delta = z.object({
  content: text,
  refusal: text,
  reasoning_content: text,
  reasoning: text,
  tool_calls: z.array(callDelta).nullish(),
});
const chunkSchema = z.object({
  error: z.unknown().optional(),
  choices: z.array(z.object({ delta: delta.nullish(), finish_reason: text })).nullish(),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
    })
    .nullish(),
});

interface PartialCall {
  index: number | null | undefined;
  id: string;
  name: string;
  json: string;
}

/** Reads a streamed Chat Completions reply. One that breaks off is thrown, so no half of it reaches the history. */
export async function readChatStream(
  body: ReadableStream<BufferSource>,
  onText?: (text: string) => void,
): Promise<Completion> {
  const calls: PartialCall[] = [];
  let [said, thought, ending] = ["", "", ""];
  let usage: Completion["usage"];
  for await (const data of eventsOf(body)) {
    if (data === "[DONE]") break;
    const chunk = chunkSchema.parse(JSON.parse(data));
    if (chunk.error) throw serverError("The server reported an error", JSON.stringify(chunk.error));
    const { delta, finish_reason } = chunk.choices?.[0] ?? {};
    const words = delta?.content || delta?.refusal || "";
    if (words) onText?.(words);
    said += words;
    thought += delta?.reasoning_content ?? delta?.reasoning ?? "";
    for (const piece of delta?.tool_calls ?? []) addPiece(calls, piece);
    ending = finish_reason || ending;
    if (!chunk.usage) continue;
    const cacheRead = chunk.usage.prompt_tokens_details?.cached_tokens ?? 0;
    usage = {
      input: (chunk.usage.prompt_tokens ?? 0) - cacheRead,
      cacheRead,
      output: chunk.usage.completion_tokens ?? 0,
    };
  }
  if (!ending || ending === "error")
    throw new TransportError("transient", "The reply ended before the server had finished it.");
  const content: AssistantMessage["content"] = thought ? [{ type: "thinking", thinking: thought }] : [];
  if (said) content.push({ type: "text", text: said });
  const cutShort = ending === "length" || ending === "content_filter";
  // A call that was cut off must not run, and asking again would only cut it off again.
  const whole = cutShort ? calls.filter(({ json }) => argumentsOf(json)) : calls;
  return { content: [...content, ...whole.map(finished)], usage, cutShort };
}

async function* eventsOf(body: ReadableStream<BufferSource>): AsyncGenerator<string> {
  let rest = "";
  try {
    for await (const piece of body.pipeThrough(new TextDecoderStream())) {
      const lines = (rest + piece).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) if (/^data:\s*\S/.test(line)) yield line.slice("data:".length).trim();
    }
  } catch (error) {
    throw new TransportError(
      "transient",
      `The connection was lost during the reply: ${(error as Error).cause ?? error}`,
    );
  }
}

/** Some servers number no call, or give them all one number, so a new id also starts a new call. */
function addPiece(calls: PartialCall[], { index, id, function: called }: z.output<typeof callDelta>): void {
  let call = calls.findLast((each) => each.index === index);
  if (!call || (id && call.id && id !== call.id)) {
    call = { index, id: "", name: "", json: "" };
    calls.push(call);
  }
  call.id ||= id ?? "";
  call.name ||= called?.name ?? "";
  call.json += called?.arguments ?? "";
}

function finished({ id, name, json }: PartialCall): ToolCallBlock {
  const values = argumentsOf(json || "{}");
  if (values) return { type: "toolCall", id, name, arguments: values };
  throw new TransportError("transient", `The arguments of the model's call to ${name} are not a JSON object.`);
}

function argumentsOf(json: string): Record<string, unknown> | undefined {
  return z.record(z.string(), z.unknown()).safeParse(parseJson(json)).data;
}
