import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ArtifactStore } from "@plimsoll/engine/artifacts/artifact-store";
import { closeIndex, withIndex } from "@plimsoll/engine/index/shared-index";
import { expect, onTestFinished, test } from "vitest";
import { commandHome, commandIn } from "../support/command.ts";
import { writeFiles } from "../support/pi-home.ts";
import { startWithPlimsoll } from "../support/plimsoll-pi.ts";
import { added, bytesBelow, fact, filesHolding, INDIVIDUAL, memoryEntry } from "../support/remembered.ts";
import { fileWith, reply, user } from "../support/session-files.ts";

const SLOW = { timeout: 120_000 };
const WORDS = 'My clinic is "Zanzibarquux", in Zürich';

test("removal leaves the words in no byte of ours, even after a rebuild or an old import", SLOW, async () => {
  const { json, run, add, agentDir, home, database } = commandHome();
  const ours = join(agentDir, "plimsoll");
  const scope = { kind: "project", path: home };
  const holder = add("holder", [
    user(`Remember: ${WORDS}.`),
    reply("A neighbouring answer."),
    memoryEntry(added("f-clinic", fact(WORDS), { scope }), added("f-tabs", fact("I prefer tabs."), { scope })),
  ]);
  const quoter = add("quoter", [user("Go on."), reply(`You said: ${WORDS}`)]);
  add("clean", [user("Hello."), reply("Hi.")]);
  await json("memory", "correct", "f-clinic", "My clinic is now Zanzibarquux East");
  const old = join(home, "old.json");
  await json("memory", "export", old);
  appendFileSync(join(ours, "data/memory.jsonl"), '\n{"v":1,"target":"f-clinic","content":{"text":"Zanzibarquux');
  await new ArtifactStore(agentDir).put(`A long output. ${WORDS}`);
  const vectors = fileWith("", join(ours, "cache/vectors.db"));
  const plan = fileWith(JSON.stringify({ snippet: WORDS }), join(ours, "data/plans/quoter.jsonl"));
  // A second connection keeps the write-ahead log from being folded in and deleted.
  withIndex(database, () => {});
  onTestFinished(() => closeIndex(database));
  expect(await json("search", "Zanzibarquux")).toHaveLength(3);
  expect(filesHolding(ours, "anzibarquux")).toContain(`${database}-wal`);

  const [sessions, data] = [bytesBelow(join(agentDir, "sessions")), bytesBelow(join(ours, "data"))];
  const preview = await run("memory", "remove", "f-clinic");
  expect(preview.stdout).toContain("nothing has changed");
  expect(bytesBelow(join(ours, "data"))).toEqual(data);

  const removal = await json("memory", "remove", "f-clinic", "--apply");
  expect(removal.sessions.map(({ path }) => path).sort()).toEqual([holder, quoter]);
  expect([removal.plans, existsSync(vectors)]).toEqual([[plan], false]);
  expect(filesHolding(ours, "anzibarquux")).toEqual([]);
  expect(await json("memory", "import", old, "--apply")).toMatchObject({ blocked: 1, events: 0 });
  expect(await json("search", "Zanzibarquux")).toEqual([]);
  expect(await json("search", "Zanzibarquux", "--session", quoter)).toEqual([]);
  expect(await json("search", "neighbouring")).toHaveLength(1);
  expect(await json("memory", "list", "--all")).toMatchObject([{ id: "f-tabs" }]);
  await json("memory", "export", join(ours, "new.json"));
  expect(filesHolding(ours, "anzibarquux")).toEqual([]);
  expect(bytesBelow(join(agentDir, "sessions"))).toEqual(sessions);
});

test("a removal travels with the individual, spares its maturity, and takes exact ids only", SLOW, async () => {
  const [here, there] = [commandHome(), commandHome()];
  for (const { agentDir } of [here, there]) writeFiles(agentDir, INDIVIDUAL);
  expect((await here.run("persona", "remove", "f-manager", "f-eng", "--apply")).stderr).toContain("no record f-eng.");
  expect(filesHolding(here.agentDir, "pnpm")).toHaveLength(1);
  await here.json("persona", "remove", "f-manager", "e-one", "--apply");
  const file = join(here.home, "export.json");
  await here.json("persona", "export", file);
  expect(readFileSync(file, "utf8")).not.toMatch(/pnpm|Bun|revert/);

  expect((await there.run("persona", "import", file)).stdout).toContain("f-manager  I prefer Bun now.");
  await there.json("persona", "import", file, "--apply");
  expect(filesHolding(there.agentDir, "pnpm")).toEqual([]);
  expect((await there.json("persona")).individuals).toMatchObject([
    { memories: 1, evidence: 1, maturity: { events: 2 } },
  ]);
});

test("what the Memory screen or the command changes reaches a running Pi at its next call", SLOW, async () => {
  await using pi = await startWithPlimsoll();
  const { json, launch } = commandIn(pi);
  const host = launch("open", "--no-open", "--json", "--until-input-ends");
  onTestFinished(() => void host.kill());
  const { origin, search } = new URL(JSON.parse((await once(createInterface(host.stdout), "line"))[0]).url);
  async function screen(name, input) {
    const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(input) };
    return (await fetch(`${origin}/api/${name}${search}`, request)).json();
  }
  async function sent() {
    pi.provider.script("Noted.");
    await pi.prompt("Which port does staging use?");
    return pi.provider.lastRequest().text;
  }
  await sent();
  await pi.command("/context pin Deploy only from Zanzibarquux.");
  const { id } = await screen("addMemory", { kind: "fact", text: "The staging port is 4711" });
  expect(await sent()).toMatch(/(?=.*Zanzibarquux)(?=.*4711)/s);

  const [pin] = await json("memory", "list", "--kind", "pin");
  await expect.poll(() => screen("memoryRecord", { of: pin.key }), { timeout: 20_000 }).not.toBeNull();
  await screen("editMemory", { op: "unpin", of: pin.key });
  await screen("editMemory", { op: "correct", of: id, text: "The staging port is 9042" });
  expect((await sent()).match(/Zanzibarquux|4711|9042/g)).toEqual(["9042"]);
  await json("memory", "restore", pin.key);
  await json("memory", "expire", id);
  expect((await sent()).match(/Zanzibarquux|4711|9042/g)).toEqual(["Zanzibarquux"]);

  const { sessions } = await screen("removeMemory", { ids: [pin.key], apply: true });
  expect(sessions).toHaveLength(1);
  expect(await sent()).not.toContain("Zanzibarquux");
  host.stdin.end();
  await once(host, "exit");
  await json("rebuild");
  expect(filesHolding(join(pi.agentDir, "plimsoll"), "anzibarquux")).toEqual([]);
  expect(pi.errors).toEqual([]);
});
