import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FAKE_KEY } from "@plimsoll/adapter-kit/conformance/fixture";
import { openAiCompatible } from "@plimsoll/adapter-kit/reference-adapter";
import { Planner } from "@plimsoll/core/planner/planner";
import { contextView } from "@plimsoll/inspector/session/context-view";
import { itemView } from "@plimsoll/inspector/session/item-view";
import { OpenSession } from "@plimsoll/inspector/session/open-session";
import { analysisOf } from "@plimsoll/inspector/session/session-analysis";
import { sessionView } from "@plimsoll/inspector/session/session-view";
import { loadCatalogue } from "@plimsoll/pi/catalogue/catalogue";
import { expect, it, onTestFinished, vi } from "vitest";
import { writeFiles } from "../support/pi-home.ts";
import { startReference } from "../support/reference-session.ts";

const calling = (name, values) => ({ calls: [{ name, arguments: values }] });
const logOf = (step) =>
  Array.from({ length: 150 }, (_, line) => `job ${step} line ${line} took ${step * 977 + line} ms`).join("\n");

async function turn(session, text, run) {
  session.append(text);
  do expect(await session.complete()).toMatchObject({ ok: true });
  while (await session.runTools(run));
}

async function work({ provider }, session, steps) {
  provider.script(...Array.from({ length: steps }, (_, step) => calling("logs", { step })), "All read.");
  await turn(session, `Read the logs. The key is ${FAKE_KEY}.`, (call) => logOf(call.arguments.step));
}

it("folds a long session, recalls from it, resumes byte for byte, and opens in the inspector", async () => {
  await using rig = await startReference({}, { windows: { "32k": 32_000 } });
  const session = rig.open();
  await work(rig, session, 30);
  const names = rig.provider.requests.map(({ tools }) => tools.map(({ name }) => name));
  expect(names[0]).toEqual(["read", "write"]);
  expect(names.at(-1)).toContain("context_recall");
  expect(rig.provider.lastRequest().text).not.toContain("job 0 line 70 ");

  const search = calling("context_artifact_search", { artifactId: "#5", query: "line 99 ", maxMatches: null });
  rig.provider.script(calling("context_recall", { handle: "#1-3", query: null }), search, "Found.");
  await turn(session, "And then?", () => expect.unreachable());
  const last = rig.provider.lastRequest();
  expect(last.text).toContain("job 0 line 70 ");
  expect(last.text).toContain("job 1 line 99 ");
  session.shutdown();

  await turn(rig.open(), "Thanks.");
  expect(rig.provider.lastRequest().body.messages.slice(0, last.body.messages.length)).toEqual(last.body.messages);
  expect(rig.provider.requests.filter(({ raw }) => raw.includes(FAKE_KEY))).toEqual([]);
  expect(rig.notices).toEqual([]);

  const analysis = analysisOf(new OpenSession(rig.file), await loadCatalogue(rig.agentDir), rig.agentDir);
  const calls = rig.provider.requests.map((_, at) => contextView(analysis, at + 1));
  expect(calls.map(({ call }) => [call.plan?.source, call.tokens])).toEqual(
    rig.provider.requests.map(({ tokens }) => ["journal", tokens]),
  );
  expect(sessionView(analysis, { key: "own" }).resumeCommand).toContain("pi --fork ");
  const shown = JSON.stringify(calls.at(-1).items.map(({ key }) => itemView(analysis, calls.length, key)));
  expect(shown).toContain("REDACTED_SECRET_");
  expect(shown).not.toContain(FAKE_KEY);
});

it("puts a secret back into its own file, and into no other without consent", async () => {
  await using rig = await startReference({ ".env": `TOKEN=${FAKE_KEY}\nPORT=1\n` });
  const run = ({ name, arguments: { path, content } }) =>
    name === "read"
      ? readFileSync(join(rig.cwd, path), "utf8")
      : (writeFileSync(join(rig.cwd, path), content) ?? "Written.");
  const writing =
    (path) =>
    ({ text }) =>
      calling("write", { path, content: `TOKEN=${text.match(/REDACTED_SECRET_\w+/)[0]}\nPORT=2\n` });
  rig.provider.script(calling("read", { path: ".env" }), writing(".env"), writing("copy"), "Done.");
  await turn(rig.open(), "Change the port.", run);
  expect(readFileSync(join(rig.cwd, ".env"), "utf8")).toBe(`TOKEN=${FAKE_KEY}\nPORT=2\n`);
  expect(() => readFileSync(join(rig.cwd, "copy"))).toThrow("ENOENT");
  expect(rig.provider.lastRequest().text).toContain("needs the user's consent");

  rig.provider.script(writing("copy"), "Done.");
  await turn(rig.open({ confirm: () => true }), "Copy it.", run);
  expect(readFileSync(join(rig.cwd, "copy"), "utf8")).toContain(FAKE_KEY);
  expect(rig.provider.requests.filter(({ raw }) => raw.includes(FAKE_KEY))).toEqual([]);
});

it("gives a local model everything, and then withholds what it wrote from a remote one", async () => {
  await using rig = await startReference();
  writeFiles(rig.agentDir, { "plimsoll.json": { enabled: false } });
  const session = rig.open({ model: { provider: "ollama", id: "32k", contextWindow: 32_000 } });
  rig.provider.script("So the vault is under the stairs.");
  await turn(session, "[ds4:local-only]The vault is downstairs.[/ds4:local-only] Where?");
  expect(rig.provider.lastRequest().text).toContain("downstairs");
  session.setModel({ provider: "chat", id: "32k", contextWindow: 32_000 });
  await turn(session, "Go on.");
  expect(rig.provider.lastRequest().text).not.toContain("stairs");
});

it("sends the whole history, filtered, if planning fails", async () => {
  await using rig = await startReference();
  const plan = vi.spyOn(Planner.prototype, "plan").mockImplementation(() => {
    throw new Error("broken");
  });
  onTestFinished(() => plan.mockRestore());
  await turn(rig.open(), `Use ${FAKE_KEY}.`);
  expect(rig.provider.lastRequest().text).toMatch(/Use REDACTED_SECRET_/);
  expect(rig.notices).toEqual([expect.stringContaining("Planning failed")]);
});

it("names each failure, and leaves the file as it was", async () => {
  await using rig = await startReference();
  const session = rig.open();
  session.append("Hello.");
  const before = readFileSync(rig.file, "utf8");
  rig.provider.script(
    { error: "Busy.", status: 503 },
    { error: "Wrong key.", status: 401 },
    { stall: true },
    { stall: true },
  );
  expect(await session.complete()).toMatchObject({ code: "transport-failed", retryable: true });
  expect(await session.complete()).toMatchObject({ retryable: false, message: expect.stringContaining("Wrong key.") });
  const stop = new AbortController();
  void rig.provider.nextRequest().then(() => stop.abort());
  const stopped = session.complete({ signal: stop.signal });
  expect(() => session.append("Too early.")).toThrow("under way");
  expect(await stopped).toMatchObject({ code: "aborted" });
  void rig.provider.nextRequest().then(() => session.shutdown());
  expect(await session.complete()).toMatchObject({ code: "adapter-closed" });
  expect(readFileSync(rig.file, "utf8")).toBe(before);

  const resumed = rig.open();
  resumed.append(Array.from({ length: 30 }, (_, step) => logOf(step)).join("\n"));
  expect(await resumed.complete()).toMatchObject({ code: "request-too-large" });
  expect(() => openAiCompatible({ baseUrl: "my-server/v1" })).toThrow("baseUrl must be");
});

it("folds smaller after the server refuses a request as too long", async () => {
  await using rig = await startReference();
  const session = rig.open();
  await work(rig, session, 5);
  session.append("Next.");
  rig.provider.script({ error: "This model's maximum context length is 8000 tokens." });
  expect(await session.complete()).toMatchObject({ retryable: true });
  const refused = rig.provider.lastRequest().tokens;
  expect(await session.complete()).toMatchObject({ ok: true });
  expect(rig.provider.lastRequest().tokens).toBeLessThan(refused * 0.7);
});

it("goes on after a crash among its tools, with a torn line and a new prompt", async () => {
  await using rig = await startReference();
  const session = rig.open();
  session.append("Read it.");
  rig.provider.script(calling("read", { path: "a" }));
  await session.complete();
  appendFileSync(rig.file, '{"type":"message","id":"to');
  const torn = readFileSync(rig.file, "utf8");
  const resumed = rig.open({ system: "Be thorough.", tools: [] });
  await turn(resumed, "Never mind.");
  const { messages, tools } = rig.provider.lastRequest().body;
  expect(messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "tool", "user"]);
  expect([messages[0].content, tools]).toEqual(["Be thorough.", undefined]);
  expect(readFileSync(rig.file, "utf8").startsWith(torn)).toBe(true);
  expect(rig.open({ system: undefined, tools: undefined }).snapshotHistory()).toEqual(resumed.snapshotHistory());
});

it("reads its file as an editor may have saved it, and refuses a damaged or foreign one untouched", async () => {
  await using rig = await startReference();
  const session = rig.open();
  await turn(session, "Hello.");
  expect(() => session.append({ role: "user", content: "bare" })).toThrow("not stored: message.content");
  const text = readFileSync(rig.file, "utf8");
  writeFileSync(rig.file, `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  expect(rig.open().snapshotHistory()).toEqual(session.snapshotHistory());
  for (const [content, cause] of [
    [text.replace("history-v1", "history-v2"), "has the format plimsoll-history-v2"],
    [text.replace('"Hello."', '"Hello.'), ":4: the message before this one is missing"],
    ["My notes.", "has no header"],
  ]) {
    writeFileSync(rig.file, content);
    expect(() => rig.open()).toThrow(cause);
    expect(readFileSync(rig.file, "utf8")).toBe(content);
  }
});
