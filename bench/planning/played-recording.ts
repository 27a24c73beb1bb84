/** Has real Pi live through a recorded session again: the provider gives its replies, and the tools its results. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type AssistantMessage, type Message, textOf, toolCallsOf } from "@plimsoll/core/history/message";
import { startPi } from "../../test/support/pi.ts";
import type { RecordedRequest, Reply } from "../../test/support/provider.ts";
import type { RecordedResult } from "./recorded-tools.ts";

/** No model writes the summary. This has a usual one's size, and none of the session's words. */
const SUMMARY = "The earlier work is summed up in this line.\n".repeat(150);

export interface Playing {
  model: string;
  extensions: string[];
  scratch: string;
  /** Is shown each request that a recorded reply answers. */
  onCall(request: RecordedRequest, reply: AssistantMessage): void;
  /** Is shown every request, with its usage or error, once its turn is over. */
  onBilled(request: RecordedRequest): void;
}

export async function playRecording(messages: readonly Message[], playing: Playing): Promise<void> {
  const results = join(playing.scratch, "results.json");
  writeFileSync(results, JSON.stringify(messages.flatMap(resultOf)));
  let replies: AssistantMessage[] = [];
  function respond(request: RecordedRequest): Reply {
    if (request.tools.length === 0) return SUMMARY;
    const reply = replies.shift();
    // The user interrupted this turn, so it has no last reply.
    if (!reply) return "Stopped.";
    playing.onCall(request, reply);
    return { text: textOf(reply) || undefined, calls: toolCallsOf(reply) };
  }
  await using pi = await startPi({
    model: playing.model,
    extensions: [join(import.meta.dirname, "recorded-tools.ts"), ...playing.extensions],
    // A recorded command must never really run.
    args: ["--no-builtin-tools"],
    env: { RECORDED_RESULTS: results },
    respond,
  });
  for (const turn of turnsOf(messages)) {
    replies = turn.replies;
    await pi.prompt(turn.request);
    for (const request of pi.provider.requests.splice(0)) playing.onBilled(request);
  }
}

function turnsOf(messages: readonly Message[]): { request: string; replies: AssistantMessage[] }[] {
  const turns: ReturnType<typeof turnsOf> = [];
  for (const message of messages) {
    if (message.role === "user") turns.push({ request: textOf(message), replies: [] });
    if (message.role === "assistant") turns.at(-1)?.replies.push(message);
  }
  return turns;
}

function resultOf(message: Message): RecordedResult[] {
  if (message.role !== "toolResult") return [];
  const { toolCallId, toolName, isError } = message;
  return [{ toolCallId, toolName, isError, text: textOf(message) }];
}
