// What loops that are not ours do: they edit their arrays, share files, and meet servers with habits.
import { appendFileSync, existsSync, rmSync } from "node:fs";
import { FAKE_KEY } from "@plimsoll/adapter-kit/conformance/fixture";
import { ContextEngine } from "@plimsoll/adapter-kit/plimsoll";
import { TransportError } from "@plimsoll/adapter-kit/reference-adapter";
import { textOf } from "@plimsoll/core/history/message";
import { expect, it } from "vitest";
import { startReference } from "../support/reference-session.ts";

const NONE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
const said = (text) => [{ type: "text", text }];
const user = (text) => ({ role: "user", id: text, time: 1, content: said(text) });
const call = (id, path) => ({ type: "toolCall", id, name: "open_file", arguments: { path } });
const result = (text) => ({ ...user(text), role: "toolResult", toolCallId: "0", toolName: "t", isError: false });
const reply = (...content) => ({
  ...{ role: "assistant", id: "reply", time: 2, content, model: "mine/model", outcome: "complete" },
  usage: { ...NONE, cost: { ...NONE, total: 0 } },
});
const settings = { privacy: { paths: { "deal/**": "local-only" } } };
const wordsOf = (session) => session.snapshotHistory().messages.slice(1).map(textOf);

function senderOf({ agentDir, cwd }, messages) {
  const adapter = {
    contract: "runtime-adapter-v1",
    runtimeId: "mine",
    workingDirectory: cwd,
    snapshotHistory: () => ({ contract: "runtime-history-v1", messages }),
    currentModel: () => ({ key: "mine/model", contextWindow: 32_000, acceptsImages: false, prices: NONE }),
  };
  const engine = new ContextEngine({ adapter, agentDir, settings });
  return () => engine.prepare().request.messages.map(textOf);
}

it("follows, and filters, a history that is changed in place", async () => {
  await using rig = await startReference();
  const messages = [user("One."), user("Two.")];
  const send = senderOf(rig, messages);
  expect(send()).toEqual(["One.", "Two."]);
  messages[0].content[0].text = `Use ${FAKE_KEY}`;
  expect(send()).toEqual([expect.stringMatching(/^Use REDACTED_SECRET_/), "Two."]);
  messages.splice(0, 2, user("Three."), user("Four."));
  expect(send()).toEqual(["Three.", "Four."]);
  messages.pop();
  expect(send()).toEqual(["Three."]);
});

it("keeps a path rule in a history where two calls have one id", async () => {
  await using rig = await startReference();
  const messages = [user("Go."), reply(call("0", "deal/a"), call("0", "b")), result("Hidden."), result("Open.")];
  expect(senderOf(rig, messages)().join()).not.toContain("Hidden.");
});

it("tells apart two calls that a model gave one id", async () => {
  await using rig = await startReference();
  const sent = [];
  const session = rig.open({
    settings,
    async complete(request) {
      sent.push(JSON.stringify(request));
      return { content: sent.length === 1 ? [call("0", "deal/a"), call("0", "b")] : "Done." };
    },
  });
  session.append("Read both.");
  do await session.complete();
  while (await session.runTools(({ arguments: { path } }) => (path === "b" ? "Open words." : "Hidden words.")));
  expect(sent[1].match(/\w+ words/g)).toEqual(["Open words"]);
});

it("stops offering a retry once a request that is too long gets no smaller", async () => {
  await using rig = await startReference();
  const session = rig.open({ complete: () => Promise.reject(new TransportError("too-long", "Too long.")) });
  session.append("Hello.");
  const retryable = [];
  for (let attempt = 0; attempt < 3; attempt++) retryable.push((await session.complete()).retryable);
  expect([retryable[0], retryable[2]]).toEqual([true, false]);
});

it("ends a call whose callback ignores the signal", async () => {
  await using rig = await startReference();
  const stop = new AbortController();
  const session = rig.open({ complete: () => new Promise(() => stop.abort()) });
  session.append("Hello.");
  expect(await session.complete({ signal: stop.signal })).toMatchObject({ code: "aborted" });
}, 5000);

it("keeps two writers' turns apart, through a rebuild and the other's crash", async () => {
  await using rig = await startReference();
  const [first, second] = [rig.open(), rig.open()];
  first.append("Mine.");
  second.append("Theirs.");
  appendFileSync(rig.file, '{"type":"message","id":"to');
  first.append("After the crash.");
  first.append("And more.");
  expect(wordsOf(rig.open())).toEqual(["Mine.", "After the crash.", "And more."]);
  second.rebuildDerivedState();
  expect(wordsOf(second)).toEqual(["Theirs."]);
});

it("does not start a headless file when its history is deleted", async () => {
  await using rig = await startReference();
  const session = rig.open();
  rmSync(rig.file);
  expect(() => session.append("Hello.")).toThrow("ENOENT");
  expect(() => session.rebuildDerivedState()).toThrow("ENOENT");
  expect(existsSync(rig.file)).toBe(false);
});

it("refuses a tool whose calls would never reach it", async () => {
  await using rig = await startReference();
  expect(() => rig.open({ tools: [{ name: "context_recall", description: "", parameters: {} }] })).toThrow("its own");
});
