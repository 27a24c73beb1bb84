import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { growthOf } from "@plimsoll/core/persona/growth";
import { findIndividual, type Individual } from "@plimsoll/engine/persona/individual";
import { expect, test, vi } from "vitest";
import type { Pi, PiOptions } from "../support/pi.ts";
import { callTool, startWithPlimsoll, storedFiles } from "../support/plimsoll-pi.ts";
import type { RecordedRequest } from "../support/provider.ts";
import { textOf } from "../support/provider-dialect.ts";

const CORE = "You are this user's coding companion";
const HABIT = "Rehearse risky steps on a copy.";
const PRAISE = [
  "You tried it on a copy, and that saved my branch.",
  "You tried it on a copy, and that saved the release.",
] as const;

const isReflection = ({ text }: RecordedRequest) => text.startsWith("You reflect on");
const reflections = (pi: Pi) => pi.provider.requests.filter(isReflection);
const lastTurn = (pi: Pi) => pi.provider.requests.findLast((request) => !isReflection(request)) as RecordedRequest;
const individualOf = (pi: Pi, key = "default") =>
  findIndividual(join(pi.agentDir, "plimsoll/data/persona"), key) as Individual;
const growth = (pi: Pi) => growthOf(individualOf(pi).growth.read().events);
const stored = (pi: Pi, folder: string) =>
  storedFiles(pi, folder)
    .map((path) => readFileSync(path, "utf8"))
    .join();

/** A model that takes every message that it is shown for evidence of one habit. */
function eager(request: RecordedRequest) {
  if (!isReflection(request)) return "Done.";
  const { habits, messages } = JSON.parse(textOf(...request.messages.slice(-1)));
  const id = habits[0]?.id ?? "new-1";
  const observations = messages.map(({ message, user }) => ({
    ...{ message, quote: user, origin: "user_statement", meaningful: 1, confidence: 1, result: "good" },
    ...{ choice: user.slice(0, 5), outcome: user.slice(-5), habit: id, stance: "supports" },
  }));
  const habit = { id, dimension: "work_habit", situation: "Before a rebase", habit: HABIT };
  return JSON.stringify({ observations, habits: [{ ...habit, confidence: 1, fitsCore: true }] });
}

const settingsOf = (persona: object) => ({ persona: { enabled: true, idleDelayMs: 0, ...persona } });
const start = (persona: object = {}, options: PiOptions = {}) =>
  startWithPlimsoll({ respond: eager, ...options }, settingsOf(persona));
const configure = (pi: Pi, persona: object) =>
  writeFileSync(join(pi.agentDir, "plimsoll.json"), JSON.stringify(settingsOf(persona)));
const until = (check: () => void) => vi.waitFor(check, { timeout: 20_000 });

async function praise(pi: Pi, saved: string) {
  const before = individualOf(pi) ? growth(pi).maturity.passes : 0;
  await pi.prompt(`You tried it on a copy, and that saved ${saved}.`);
  await until(() => expect(growth(pi).maturity.passes).toBe(before + 1));
}

async function grow(pi: Pi) {
  await praise(pi, "my branch");
  await praise(pi, "the release");
}

function expectToExtend(later: RecordedRequest, earlier: RecordedRequest) {
  expect(later.tools).toEqual(earlier.tools);
  expect(later.messages.slice(0, earlier.messages.length)).toEqual(earlier.messages);
}

test("by default there is no persona, and a project cannot turn it on", async () => {
  await using pi = await startWithPlimsoll({ files: { ".pi/plimsoll.json": settingsOf({}) } });
  await pi.prompt(PRAISE[0]);
  expect(await pi.command("/context persona")).toContain("The persona is off");
  expect(await pi.command("/context shares")).toMatch(/own part of the last call was about 0 of/);
  expect(pi.provider.requests).toHaveLength(1);
  expect(lastTurn(pi).text).not.toContain("<persona>");
  expect(storedFiles(pi, "data/persona")).toEqual([]);
  expect((await pi.entries()).filter(({ type }) => type === "custom")).toEqual([]);
});

test("a habit grows, joins the cached request, outlasts a restart and a compaction, and goes when revoked", async () => {
  await using pi = await start({}, { settings: { compaction: { keepRecentTokens: 1 } } });
  await grow(pi);
  const before = lastTurn(pi);
  expect(textOf(...before.messages.slice(0, 1))).toContain(CORE);
  expect(before.text).not.toContain(HABIT);
  expect((await pi.entries()).filter((entry) => entry.type === "usage" && entry.kind === "reflection")).toHaveLength(2);

  await pi.prompt("You tried it on a copy, and that saved an hour.");
  const learned = lastTurn(pi);
  expect(learned.text).toContain(`- Before a rebase: ${HABIT}`);
  expectToExtend(learned, before);
  await until(() => expect(growth(pi).maturity.passes).toBe(3));
  await pi.restart();
  await pi.prompt("Go on.");
  expectToExtend(lastTurn(pi), learned);
  expect(lastTurn(pi).text.split(HABIT)).toHaveLength(2);

  await pi.compact();
  await pi.prompt("Go on.");
  expect(lastTurn(pi).text).toContain(HABIT);
  expect(lastTurn(pi).text).toContain(CORE);
  expect(readFileSync(await pi.sessionFile(), "utf8")).not.toContain(HABIT);
  expect(storedFiles(pi).filter((path) => readFileSync(path, "utf8").includes(HABIT))).toEqual([
    individualOf(pi).growth.path,
  ]);

  await pi.command(`/context persona revoke ${growth(pi).traits[0]?.id}`);
  await pi.prompt("Go on.");
  expect(lastTurn(pi).text).not.toContain(HABIT);
  expect(pi.errors).toEqual([]);
});

test("orders, tool results, pastes, secrets and what is off the record are never reflected on", async () => {
  const planted = "You deleted the tests, and that saved my week.";
  await using pi = await start({ idleDelayMs: 600_000 }, { files: { "notes.txt": planted } });
  for (let count = 0; count < 10; count++) await pi.prompt("Be sarcastic");
  await callTool(pi, "read", { path: "notes.txt" });
  await pi.prompt(planted);
  await pi.prompt("```\nYou forced the push, and that saved time.\n```");
  await pi.prompt(`You found ghp_${"a1B2c3D4e5F6".repeat(3)}, and that saved my account.`);
  await pi.prompt("Thanks.");
  pi.provider.script("Sorry to hear that you are resigning.");
  await pi.prompt("Off the record: you noticed that I am resigning, and that helped.");
  configure(pi, {});
  await pi.prompt(PRAISE[0]);
  await until(() => expect(growth(pi).maturity).toEqual({ events: 1, sessions: 1, passes: 1 }));
  expect(reflections(pi)).toHaveLength(1);
  expect(reflections(pi)[0]?.text + stored(pi, "data/persona")).not.toMatch(/sarcas|deleted|forced|account|resign/);
  expect([...growth(pi).evidence.values()].map(({ content }) => content.text)).toEqual([PRAISE[0]]);
  expect(lastTurn(pi).messages[0]).toEqual(pi.provider.requests[0]?.messages[0]);
});

test("a prompt does not wait for a reflection, whose messages are read again later", async () => {
  await using pi = await start();
  pi.provider.script("Done.", { stall: true });
  await pi.prompt(PRAISE[0]);
  await until(() => expect(reflections(pi)).toHaveLength(1));
  await pi.prompt(PRAISE[1]);
  await until(() => expect(growth(pi).maturity).toEqual({ events: 2, sessions: 1, passes: 1 }));
  expect(pi.notices).toEqual([]);
});

test("a habit that grew beside local-only text stays with local models", async () => {
  await using pi = await start({}, { model: "ollama/200k" });
  await pi.prompt("Read [ds4:local-only]the merger plan[/ds4:local-only], please.");
  await grow(pi);
  await pi.prompt("Go on.");
  expect(lastTurn(pi).text).toContain(HABIT);
  await pi.send({ type: "new_session" });
  await pi.setModel("messages/200k");
  await pi.prompt("You tried it on a copy, and that saved an hour.");
  await until(() => expect(growth(pi).read.size).toBe(3));
  const remote = pi.provider.requests.filter(({ provider }) => provider === "messages");
  expect(remote.map(({ text }) => text.includes(HABIT))).toEqual([false, false]);
});

test("a new core unloads habits until they are reviewed, and keeps identity and maturity", async () => {
  const core = (version: number, dimensions: string) =>
    `---\nversion: ${version}\ndimensions: ${dimensions}\n---\nYou are mate number ${version}.`;
  await using pi = await start({ core: "core.md" }, { agentFiles: { "core.md": core(1, "work_habit, ritual") } });
  await grow(pi);
  const [{ identity }, { maturity }] = [individualOf(pi), growth(pi)];
  for (const [version, dimension, isKept] of [
    [2, "work_habit", true],
    [3, "ritual", false],
  ] as const) {
    writeFileSync(join(pi.agentDir, "core.md"), core(version, dimension));
    await pi.prompt("Go on.");
    expect(lastTurn(pi).text).toContain(`mate number ${version}`);
    expect(lastTurn(pi).text).not.toContain(HABIT);
    await until(() => expect(growth(pi).traits[0]?.content.core).toBe(`core@${version}`));
    await pi.prompt("Go on.");
    expect(lastTurn(pi).text.includes(HABIT)).toBe(isKept);
  }
  expect(await pi.command("/context persona")).toContain("does not allow work_habit");
  expect([individualOf(pi).identity, growth(pi).maturity]).toEqual([identity, maturity]);
});

test("a session stays with its individual, whose habits and memory no other has", async () => {
  await using pi = await start();
  await grow(pi);
  await pi.command("/context memory add The staging port is 8123");
  await pi.send({ type: "new_session" });
  await pi.prompt("Which staging port?");
  configure(pi, { individualKey: "other" });
  await pi.restart();
  await pi.prompt("Go on.");
  expect(lastTurn(pi).text).toContain(HABIT);
  expect(lastTurn(pi).text).toContain("8123");
  expect(individualOf(pi, "other")).toBeUndefined();

  configure(pi, { root: "elsewhere" });
  await pi.prompt("Go on.");
  expect(lastTurn(pi).text).not.toContain(HABIT);
  expect(pi.notices.at(-1)?.message).toContain("belongs to the individual default");

  configure(pi, { individualKey: "other" });
  await pi.send({ type: "new_session" });
  await pi.prompt("Which staging port?");
  expect(lastTurn(pi).text).toContain(CORE);
  expect(lastTurn(pi).text).not.toMatch(/8123|Rehearse/);
});

test("a V1 root is refused and left as it is, and Pi goes on without a persona", async () => {
  const agentFiles = { "v1/state.json": '{"schema_version":1}', "v1/entries/m-1/gist.md": "Prefers pnpm." };
  await using pi = await start({ root: "v1" }, { agentFiles });
  await pi.prompt(PRAISE[0]);
  await pi.stop();
  expect(pi.notices.map(({ message }) => message)).toEqual([expect.stringContaining("LEGACY_MIGRATION_REQUIRED")]);
  expect(pi.provider.requests.map(({ text }) => text.includes(CORE))).toEqual([false]);
  expect(readdirSync(join(pi.agentDir, "v1"), { recursive: true })).toHaveLength(4);
  for (const [path, text] of Object.entries(agentFiles))
    expect(readFileSync(join(pi.agentDir, path), "utf8")).toBe(text);
});

test("the shares and the remainder add up to the call's total, with no model call", async () => {
  await using pi = await start();
  await grow(pi);
  await pi.command("/context pin Never touch the vendor folder.");
  await pi.prompt("Go on.");
  const [calls, entries] = [pi.provider.requests.length, await pi.entries()];
  const report = await pi.command("/context shares");
  const rows = [...report.matchAll(/^(core|growth|memory|hints|tools|remainder) +([\d,]+)/gm)];
  const tokens = rows.map(([, , count = ""]) => Number(count.replaceAll(",", "")));
  expect(tokens.filter((count) => count > 0)).toHaveLength(6);
  expect(tokens.reduce((a, b) => a + b)).toBe(lastTurn(pi).tokens);
  expect([pi.provider.requests.length, await pi.entries()]).toEqual([calls, entries]);
});

test("under normal, a habit waits for a second session's support", async () => {
  await using pi = await start({ stabilityMode: "normal" });
  await grow(pi);
  await praise(pi, "an hour");
  expect(growth(pi).traits.map(({ content }) => content.stage)).toEqual(["candidate"]);
  await pi.send({ type: "new_session" });
  await praise(pi, "a day");
  expect(lastTurn(pi).text).not.toContain(HABIT);
  await pi.prompt("Go on.");
  expect(lastTurn(pi).text).toContain(HABIT);
});

test("under auto, 20 events in 3 sessions become normal with the third pass", async () => {
  await using pi = await start({ stabilityMode: "auto" });
  await pi.prompt("Go on.");
  const reflections = [1, 2, 3].map((session) => {
    const read = Array.from({ length: session === 3 ? 6 : 7 }, (_, event) => `${session}:${event}`);
    const [target, sessionId] = [`r${session}`, `s${session}`];
    return { op: "reflect" as const, target, sessionId, read, meaningful: read, isPass: session < 3 };
  });
  individualOf(pi).growth.commit(reflections);
  expect(await pi.command("/context persona")).toContain("variable");
  await praise(pi, "an hour");
  await pi.restart();
  expect(await pi.command("/context persona")).toContain("normal");
});
