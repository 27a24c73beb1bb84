import { appendFileSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { scratchAgentDir, WORKER_FILE } from "../../../test/support/library.ts";
import { writeFiles } from "../../../test/support/pi-home.ts";
import { chain, header, jsonLines, reply, sessionFile, user } from "../../../test/support/session-files.ts";
import { createInspector } from "./inspector.ts";

const rows = [user("hello"), reply("there")];
const eventually = (read) => expect.poll(read, { timeout: 30_000 });

function start(place = scratchAgentDir()) {
  const { home } = place;
  writeFiles(home, {
    "renderer/index.html": "<p>app</p>",
    "renderer/assets/app.js": "",
    "samples/one.jsonl": jsonLines([header(), ...chain(rows)]),
    "secret.txt": "secret",
  });
  const [rendererDir, samplesDir] = [join(home, "renderer"), join(home, "samples")];
  const inspector = createInspector({ env: {}, cwd: home, home, workerFile: WORKER_FILE, rendererDir, samplesDir });
  onTestFinished(inspector.close);
  const send = (path, init) => inspector.fetch(new Request(`plimsoll://app${path}`, init));
  const post = (name, input = {}) => send(`/api/${name}`, { method: "POST", body: JSON.stringify(input) });
  return { ...place, inspector, send, post, ask: async (name, input) => (await post(name, input)).json() };
}

test("follows a session from its first line to its deletion", async () => {
  const { pathOf, ask, post } = start();
  await eventually(() => ask("status")).toMatchObject({ indexing: null, error: null });
  const { revision } = await ask("status");
  sessionFile(rows, pathOf("a"));
  await eventually(() => ask("sessions")).toMatchObject([{ calls: 1, synthetic: false }]);
  // A row can be read as soon as the worker writes it, which is before the revision moves.
  await eventually(async () => (await ask("status")).revision).toBeGreaterThan(revision);

  appendFileSync(pathOf("a"), jsonLines(chain([...rows, user("more"), reply("appended")]).slice(2)));
  await eventually(() => ask("search", { text: "appended" })).toHaveLength(1);
  const [{ key, title, cost, entries }] = await ask("sessions");
  expect(await ask("session", { key })).toMatchObject({ title, entries, totalCost: cost, totalCalls: 2 });

  rmSync(pathOf("a"));
  await eventually(() => ask("sessions")).toEqual([]);
  expect((await post("session", { key })).status).toBe(404);
});

test("saves a long session's timeline, and uses it only while the file is as it was", async () => {
  const place = scratchAgentDir();
  const turns = Array.from({ length: 1000 }, () => rows).flat();
  const path = sessionFile(turns, place.pathOf("long"));
  const saved = () => globSync(join(place.agentDir, "plimsoll/cache/timelines/*.jsonl"));
  const { ask, inspector } = start(place);
  await eventually(saved).toHaveLength(1);
  const [{ key }] = await ask("sessions");
  const [heading, answer] = readFileSync(saved()[0], "utf8").split("\n");
  const view = JSON.parse(answer);
  expect(view).toEqual(await ask("session", { key, leafId: view.leafId }));
  const planted = '"from the cache"';
  writeFileSync(saved()[0], `${JSON.stringify({ ...JSON.parse(heading), checksum: crc32(planted) })}\n${planted}`);
  expect(await ask("session", { key })).toBe("from the cache");

  appendFileSync(path, jsonLines(chain([...turns, ...rows]).slice(-2)));
  expect((await ask("session", { key })).totalCalls).toBe(1001);
  await inspector.close();
  rmSync(path);
  start(place);
  await eventually(saved).toEqual([]);
});

test("lists an opened file at once, and the samples as synthetic", async () => {
  const { inspector, ask } = start();
  const { keys, hash } = await inspector.openPath(sessionFile(rows));
  expect(hash).toBe(`#/session/${keys[0]}`);
  const samples = await ask("openSamples");
  const listed = Object.fromEntries((await ask("sessions")).map(({ key, synthetic }) => [key, synthetic]));
  expect(listed).toEqual({ [keys[0]]: false, [samples.keys[0]]: true });
  await eventually(() => ask("search", { text: "hello" })).toHaveLength(2);
  expect(await ask("search", { text: "hello", key: keys[0] })).toMatchObject([{ sessionKey: keys[0] }]);
  await expect(inspector.openPath("missing.jsonl")).rejects.toThrow("does not exist");
  await expect(inspector.openPath("renderer")).rejects.toThrow("no session file");
});

test("names the fault when the index cannot be written, and still reads an opened session", async () => {
  const place = scratchAgentDir();
  writeFiles(place.agentDir, { plimsoll: "a file where the folder should be" });
  const { inspector, ask } = start(place);
  const { keys } = await inspector.openPath(sessionFile(rows));
  expect(await ask("session", { key: keys[0] })).toMatchObject({ totalCalls: 1 });
  await eventually(async () => (await ask("status")).error).toContain("plimsoll");
});

test("refuses bad requests with their cause, and takes no path for a key", async () => {
  const { inspector, post, send } = start();
  const [key] = (await inspector.openPath(sessionFile(rows))).keys;
  const outcome = async (response) => [(await response).status, (await (await response).json()).error];
  expect(await outcome(post("constructor"))).toEqual([404, "There is no query called constructor."]);
  expect(await outcome(post("context", { key, call: "1" }))).toEqual([400, expect.stringContaining("call")]);
  expect(await outcome(post("context", { key, call: 9 }))).toEqual([404, expect.stringContaining("9")]);
  expect(await outcome(send("/api/status", { method: "POST", body: "{" }))).toEqual([
    400,
    expect.stringContaining("JSON"),
  ]);
  expect(await outcome(post("session", { key: sessionFile(rows) }))).toEqual([
    404,
    expect.stringContaining("not listed"),
  ]);
});

test("serves the renderer's files under a policy, and nothing beside them", async () => {
  const { send } = start();
  const page = await send("/");
  expect(await page.text()).toBe("<p>app</p>");
  expect(page.headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);
  expect((await send("/assets/app.js")).headers.get("content-type")).toContain("javascript");
  for (const path of [
    "/../secret.txt",
    "/..%2fsecret.txt",
    "/%2e%2e/secret.txt",
    "/assets/..%5c..%5csecret.txt",
    "/assets",
  ]) {
    expect((await send(path)).status, path).toBe(404);
  }
});
