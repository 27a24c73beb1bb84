import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startPi } from "./pi.ts";
import { textOf } from "./provider-dialect.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

const replies = async (pi) =>
  (await pi.entries()).map((entry) => entry.message).filter((message) => message?.role === "assistant");

describe.each(["messages", "responses", "chat"])("Pi against the %s dialect", (name) => {
  test("runs a tool, replays thinking, and records the usage that was reported", async () => {
    await using pi = await startPi({ model: `${name}/200k`, files: { "a.txt": "one\u2028two" } });
    const calls = [{ id: "call_1", name: "read", arguments: { path: "a.txt" } }];
    pi.provider.script({ thinking: "Look first.", signature: "c2ln", text: "Reading.", calls }, "Two words.");
    await pi.prompt("What is in a.txt?", [{ type: "image", data: PIXEL, mimeType: "image/png" }]);

    const [first, second] = pi.provider.requests;
    expect(pi.errors).toEqual([]);
    expect(second.tools.map((tool) => tool.name)).toContain("read");
    expect(second.messages.map((message) => message.role)).toEqual(["system", "user", "assistant", "tool"]);
    expect(second.messages[1].blocks).toContainEqual({ type: "image", data: PIXEL });
    expect(second.messages[2].blocks).toEqual([
      { type: "thinking", text: "Look first.", signature: name === "chat" ? undefined : "c2ln" },
      { type: "text", text: "Reading." },
      { type: "toolCall", ...calls[0] },
    ]);
    expect(textOf(second.messages[3])).toBe("one\u2028two");
    expect(second.usage.cacheRead).toBeGreaterThan(first.tokens - 128);
    expect((await replies(pi)).map((reply) => reply.usage)).toMatchObject([first.usage, second.usage]);
  });

  test("meets errors, stalls, the output limit and a full window", async () => {
    await using pi = await startPi({ model: `${name}/32k`, settings: { compaction: { enabled: false } } });
    pi.provider.script({ error: "Overloaded", status: 529 }, { stall: true }, { text: "Half", cutShort: true });
    await pi.prompt("One");
    const stalled = pi.prompt("Two");
    await pi.provider.nextRequest();
    await pi.send({ type: "abort" });
    await stalled;
    await pi.prompt("Three");
    await pi.prompt("word ".repeat(40_000));

    expect((await replies(pi)).map((reply) => reply.stopReason)).toEqual(["error", "aborted", "length", "error"]);
    expect(pi.errors).toEqual([expect.stringContaining("Overloaded"), expect.stringMatching(/too long|context/)]);
  });
});

test("a session survives a switch, a branch, a compaction, a restart and being resumed elsewhere", async () => {
  await using pi = await startPi({ settings: { compaction: { keepRecentTokens: 1 } } });
  await pi.prompt("First");
  await pi.prompt("Abandoned");
  await pi.goTo((await pi.entries()).findLast((entry) => entry.message?.role === "user").id);
  await pi.setModel("responses/128k");
  await pi.prompt("Second");
  expect(pi.provider.lastRequest().text).not.toContain("Abandoned");

  pi.provider.script("The gist.");
  await pi.compact();
  await pi.restart({ crash: true });
  await pi.prompt("Third");
  expect(pi.provider.lastRequest()).toMatchObject({
    provider: "responses",
    text: expect.stringContaining("The gist."),
  });

  const session = await pi.sessionFile();
  const before = readFileSync(session);
  await using other = await startPi({ session });
  await other.prompt("Fourth");
  expect(other.provider.lastRequest().text).toContain("Third");
  expect(readFileSync(session)).toEqual(before);
});

test("an extension's dialogs are answered, and its notices, status and errors are collected", async () => {
  const extension = `export default (pi) => {
    pi.on("context", () => { throw new Error("broken hook"); });
    pi.registerCommand("ask", { handler: async (_, { ui }) => {
      ui.setStatus("asker", "asking");
      ui.notify([await ui.confirm("Sure?", ""), await ui.select("Which?", ["a", "b"]), await ui.input("Name?")].join());
    } });
  };`;
  await using pi = await startPi({ files: { "ask.ts": extension } });
  await pi.restart({ model: "chat/1m", extensions: [join(pi.cwd, "ask.ts")] });
  pi.answer(true, (dialog) => dialog.options[1]);

  expect(await pi.command("/ask")).toBe("true,b,");
  expect(pi.status.get("asker")).toBe("asking");
  await pi.prompt("Hello");
  expect(pi.errors).toEqual(["context: broken hook"]);
});
