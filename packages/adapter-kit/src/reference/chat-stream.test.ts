import { expect, it } from "vitest";
import { readChatStream } from "./chat-stream.ts";

const delta = (fields, finish_reason = null) => ({ choices: [{ delta: fields, finish_reason }] });
const piece = (index, id, name, json) => delta({ tool_calls: [{ index, id, function: { name, arguments: json } }] });

/** One byte at a time, so that every boundary is an awkward one. */
function streamOf(...chunks) {
  const text = `: keep-alive\r\n\r\n${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\r\n\r\n`).join("")}`;
  return ReadableStream.from([...Buffer.from(text)].map((byte) => Uint8Array.of(byte)));
}

it("puts together text, thinking, interleaved calls and usage", async () => {
  const pieces = [];
  const stream = streamOf(
    delta({ reasoning_content: "Hm." }),
    delta({ content: "Grüß " }),
    delta({ content: "🙂" }),
    piece(0, "a", "read", '{"pa'),
    piece(1, "b", "list", ""),
    piece(0, null, null, 'th":"x"}'),
    piece(1, "c", "stat", "{}"),
    delta({}, "tool_calls"),
    { choices: [], usage: { prompt_tokens: 100, completion_tokens: 7, prompt_tokens_details: { cached_tokens: 60 } } },
  );
  expect(await readChatStream(stream, (text) => pieces.push(text))).toEqual({
    content: [
      { type: "thinking", thinking: "Hm." },
      { type: "text", text: "Grüß 🙂" },
      { type: "toolCall", id: "a", name: "read", arguments: { path: "x" } },
      { type: "toolCall", id: "b", name: "list", arguments: {} },
      { type: "toolCall", id: "c", name: "stat", arguments: {} },
    ],
    usage: { input: 40, cacheRead: 60, output: 7 },
    cutShort: false,
  });
  expect(pieces).toEqual(["Grüß ", "🙂"]);
});

it.each([
  [[delta({ content: "Half" })], "ended before"],
  [[{ error: { message: "Overloaded" } }], "Overloaded"],
  [[piece(0, "a", "write", '{"content":"cut'), delta({}, "tool_calls")], "not a JSON object"],
  [[delta({ content: "Half" }, "error")], "ended before"],
])("gives no reply for %j", async (chunks, cause) => {
  await expect(readChatStream(streamOf(...chunks))).rejects.toThrow(cause);
});

it.each(['{"content":"cut', ""])("leaves out a call that the output limit cut to %j", async (json) => {
  const stream = streamOf(piece(0, "a", "list", "{}"), piece(1, "b", "write", json), delta({}, "length"));
  expect(await readChatStream(stream)).toMatchObject({ content: [{ name: "list" }], cutShort: true });
});

it("gives a refusal as the reply's text", async () => {
  const { content } = await readChatStream(streamOf(delta({ content: null, refusal: "No." }, "stop")));
  expect(content).toEqual([{ type: "text", text: "No." }]);
});

it("knows a request as too long when the stream says so", async () => {
  const stream = streamOf({ error: { code: "context_length_exceeded" } });
  await expect(readChatStream(stream)).rejects.toMatchObject({ kind: "too-long" });
});
