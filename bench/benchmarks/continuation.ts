/** What it costs to decide that a call can be continued, and how much less is then uploaded. */

import { createHash } from "node:crypto";
import type { Item } from "@plimsoll/core/continuation/replayed-items";
import { bodyFor, ResponseChain } from "@plimsoll/core/continuation/response-chain";
import { type Message, textOf, toolCallsOf } from "@plimsoll/core/history/message";
import { whole } from "@plimsoll/core/usage/figures";
import { BranchHistory } from "@plimsoll/pi/session/branch-history";
import { readSession } from "@plimsoll/pi/session/read-session";
import { percentile, type Row, type Workload } from "../benchmark.ts";

const CALLS = 100;
const CIRCUMSTANCES = { destination: "openai/model", privacy: {} };

/** The check is shorter than a time slice, so on a busy machine its slowest wall-clock times are other processes'. */
function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** As Pi writes a message for the Responses API. */
function itemsOf(message: Message, id: number): Item[] {
  const text = textOf(message);
  if (message.role === "user") return [{ role: "user", content: [{ type: "input_text", text }] }];
  if (message.role !== "assistant") return [{ type: "function_call_output", call_id: `call_${id}`, output: text }];
  const content = [{ type: "output_text", text, annotations: [] }];
  const calls = toolCallsOf(message).map((call) => ({
    type: "function_call",
    id: `fc_${id}`,
    call_id: call.id,
    name: call.name,
    status: "completed",
    arguments: JSON.stringify(call.arguments),
  }));
  return [
    ...(text ? [{ type: "message", role: "assistant", content, status: "completed", id: `msg_${id}` }] : []),
    ...calls,
  ];
}

function measure(recorded: readonly Message[], length: number): Row {
  const chain = new ResponseChain();
  const input: Item[] = [];
  const calls: { ours: number; hashed: number; sent: number; size: number }[] = [];
  for (let place = 0; calls.length < CALLS; place++) {
    const message = recorded[place % recorded.length] as Message;
    const output = itemsOf(message, place);
    if (message.role === "assistant" && place >= length) {
      // The worst case: no string is shared with the last request.
      const request = { model: "model", input: structuredClone(input) };
      const start = cpuMs();
      const step = chain.next(request, CIRCUMSTANCES, 0, 1);
      const body = bodyFor(request, step);
      const checked = cpuMs();
      const json = JSON.stringify(request);
      createHash("sha256").update(json).digest();
      const times = { ours: checked - start, hashed: cpuMs() - checked };
      if (step.kind === "continued")
        calls.push({ ...times, sent: JSON.stringify(body.input).length, size: json.length });
      chain.finished({ request, circumstances: CIRCUMSTANCES, response: { id: `resp_${place}`, output }, time: 0 });
    }
    input.push(...output);
  }
  const at = (name: keyof (typeof calls)[number], share: number): number =>
    percentile(
      calls.map((call) => call[name]),
      share,
    );
  const spread = (name: "ours" | "hashed"): string =>
    `${at(name, 0.5).toFixed(2)} ms of CPU, ${at(name, 0.95).toFixed(2)} ms at p95`;
  return {
    work: `Check a call for continuation, from ${whole(length)} messages on`,
    peer: `Hashing the request: ${spread("hashed")}; ${whole(at("size", 0.5))} characters of input sent`,
    ours: `${spread("ours")}; ${whole(at("sent", 0.5))} characters of input sent`,
    target: length === 1000 ? "Under 1 ms at p95" : "",
    met: length === 1000 ? at("ours", 0.95) < 1 : null,
  };
}

export async function run({ sessions }: Workload): Promise<Row[]> {
  const recorded = sessions.flatMap((path) => {
    const history = new BranchHistory();
    readSession(path, (entry) => history.add(entry));
    return history.messages;
  });
  const replies = recorded.some(({ role }) => role === "assistant");
  return replies ? [100, 1000, 10_000].map((length) => measure(recorded, length)) : [];
}
