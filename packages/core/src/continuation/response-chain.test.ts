import { expect, it } from "vitest";
import type { Item } from "./replayed-items.ts";
import { ResponseChain } from "./response-chain.ts";

const user = (text: string) => ({ role: "user", content: [{ type: "input_text", text }] });
const message = (...content: object[]) => ({ type: "message", id: "msg_1", role: "assistant", content });
const text = (words: string) => ({ type: "output_text", text: words });
const call = (json: string) => ({ type: "function_call", id: "fc_1", call_id: "1", name: "bash", arguments: json });
const reasoning = { type: "reasoning", id: "rs_1", summary: [] };
const circumstances = { destination: "openai/gpt", privacy: {} };

/** How the request after `output` is sent. */
function after(output: Item[], added: Item[], options = {}, whileUnderWay = (_: ResponseChain) => {}) {
  const chain = new ResponseChain();
  const request = { input: [user("Hello.")], max_output_tokens: 100 };
  chain.next(request, circumstances, 0, 10);
  whileUnderWay(chain);
  chain.finished({ request, circumstances, response: { id: "resp_1", output }, time: 0 });
  return chain.next({ ...request, ...options, input: [user("Hello."), ...added] }, circumstances, 1, 10);
}

it.each([
  ["text in one part", message(text("a"), text("b")), message(text("ab"))],
  ["arguments without their spaces", call('{ "a": 1 }'), { ...call('{"a":1}'), status: "completed" }],
  ["reasoning with its encrypted form", reasoning, { ...reasoning, encrypted_content: "x" }],
])("continues a reply that is replayed as %s, whatever the output limit", (_, output, replayed) => {
  const step = after([output], [replayed, user("More.")], { max_output_tokens: 90 });
  expect(step).toEqual({ kind: "continued", handle: "resp_1", input: [user("More.")] });
});

it.each([
  ["redacted text", [message(text("key 123"))], [message(text("key [secret]"))]],
  ["other arguments", [call('{"a":1}')], [call('{"a":2}')]],
  ["repaired arguments", [call('{"a":1')], [call('{"a":1}')]],
  ["no reasoning", [reasoning, message(text("a"))], [message(text("a"))]],
  ["a refusal as text", [message({ type: "refusal", refusal: "No." })], [message(text("No."))]],
  ["no hosted tool's call", [{ type: "web_search_call", id: "ws_1" }], []],
])("sends everything when the reply is replayed with %s", (_, output, replayed) => {
  expect(after(output, [...replayed, user("More.")])).toEqual({ kind: "whole", reason: "reply" });
});

it("tells an option that was set from one that was left undefined", () => {
  const chain = new ResponseChain();
  const request = { input: [], temperature: 1 };
  chain.next(request, circumstances, 0, 10);
  chain.finished({ request, circumstances, response: { id: "resp_1", output: [] }, time: 0 });
  const step = chain.next({ input: [user("More.")], tools: undefined }, circumstances, 1, 10);
  expect(step).toEqual({ kind: "whole", reason: "options" });
});

it("never sends an empty input", () => {
  expect(after([reasoning], [reasoning])).toEqual({ kind: "whole", reason: "nothing-new" });
});

it("keeps no handle from a call during which the model changed", () => {
  expect(after([], [user("More.")], {}, (chain) => chain.drop("model"))).toEqual({ kind: "whole", reason: "model" });
});
