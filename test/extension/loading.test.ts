import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, it, vi } from "vitest";
import { startPi } from "../support/pi.ts";
import { cleanEnvironment } from "../support/pi-home.ts";
import { callTool, DIST, startWithPlimsoll, storedFiles, toolNames } from "../support/plimsoll-pi.ts";
import { fileWith, scratchFolder } from "../support/session-files.ts";

const EXTENSION = join(DIST, "extension.js");

/** DS4 claims these two names while it loads. */
const ds4 = () =>
  fileWith(
    `export default (pi) => {
      pi.registerCommand("context", { description: "Inspect DS4 managed context", handler: async (_, { ui }) => ui.notify("DS4 here") });
      pi.registerTool({ name: "context_artifact_search", label: "Search", description: "Theirs.",
        parameters: { type: "object", properties: {} }, execute: async () => ({ content: [] }) });
    };`,
    join(scratchFolder(), "index.ts"),
  );

/** The package as npm lays it out, but with no SQLite beside it. */
function packageCopy() {
  const root = join(scratchFolder(), "node_modules", "plimsoll");
  cpSync(DIST, join(root, "dist"), { recursive: true });
  cpSync(join(DIST, "../package.json"), join(root, "package.json"));
  return root;
}

it.each([
  ["disabled", { enabled: false }],
  ["observing", { context: { mode: "observer" } }],
])("sends what Pi alone would while %s, even beside DS4", async (_, settings) => {
  const bodies = [];
  const [home, other] = [scratchFolder(), ds4()];
  for (const extensions of [[other], [other, EXTENSION]]) {
    await using pi = await startWithPlimsoll({ home, extensions }, settings);
    pi.provider.script({ calls: [{ id: "call_1", name: "bash", arguments: { command: "seq 100000 101900" } }] });
    await pi.prompt("Count.");
    const { tools, messages } = pi.provider.lastRequest();
    bodies.push({ tools, messages });
  }
  expect(bodies[1]).toEqual(bodies[0]);
});

it("leaves no trace while disabled, and starts at the next prompt once enabled", async () => {
  await using pi = await startWithPlimsoll({}, { enabled: false });
  await callTool(pi, "bash", { command: "seq 100000 101900" });
  expect([pi.notices, storedFiles(pi), [...pi.status.values()].filter(Boolean)]).toEqual([[], [], []]);
  expect(readFileSync(await pi.sessionFile(), "utf8")).not.toContain("context_recall");
  expect(await pi.command("/context")).toContain("turned off");
  await pi.command("/context config set enabled true");
  await pi.command("/context fold");
  await pi.prompt("Again.");
  expect(toolNames(pi)).toContain("context_recall");
});

it("has its command and tools in a new session too", async () => {
  await using pi = await startWithPlimsoll();
  await pi.prompt("Hello.");
  await pi.send({ type: "new_session" });
  expect(await pi.command("/context health")).toMatch(/All is well[\s\S]*context_recall/);
  expect(pi.notices).toHaveLength(1);
});

it("measures an observed call", async () => {
  await using pi = await startWithPlimsoll({}, { context: { mode: "observer" } });
  await pi.prompt("Hello.");
  expect(await pi.command("/context")).toMatch(/only observes[\s\S]*tokens \(reported\)/);
  expect(await pi.command("/context explain")).toContain("Pi sent its own context");
});

it.each(["before", "after"])("starts and warns with DS4 loaded %s it, leaving DS4 its names", async (order) => {
  await using pi = await startPi({ extensions: order === "before" ? [ds4(), EXTENSION] : [EXTENSION, ds4()] });
  await pi.prompt("Hello.");
  expect(pi.notices.map(({ message }) => message).join("\n")).toMatch(
    /DS4 Context Engine is loaded too[\s\S]*use \/plimsoll/,
  );
  expect(await pi.command("/context")).toBe("DS4 here");
  expect(await pi.command("/plimsoll health")).toContain("! DS4");
  expect(pi.errors).toEqual([]);
});

it.each([
  ["missing", (file) => rmSync(file)],
  ["cut short", (file) => writeFileSync(file, "export function activate( {")],
  ["throwing", (file) => writeFileSync(file, 'throw new Error("no good");')],
])("lets Pi run with its engine %s", async (_, damage) => {
  const root = packageCopy();
  damage(join(root, "dist/engine.js"));
  await using pi = await startPi({ extensions: [join(root, "dist/extension.js")] });
  await pi.prompt("Hello.");
  expect(pi.notices).toEqual([{ level: "error", message: expect.stringContaining("could not load") }]);
});

it("plans without SQLite", async () => {
  await using pi = await startPi({ extensions: [join(packageCopy(), "dist/extension.js")] });
  await pi.prompt("Hello.");
  await vi.waitFor(() => expect(pi.notices[0]?.message).toMatch(/Planning goes on.*better-sqlite3/), 10_000);
  expect(await pi.command("/context")).toContain("Plimsoll plans each call.");
});

it.each([
  ["a checkout", () => resolve(DIST, "..")],
  ["an npm install", packageCopy],
])("is installed from %s and uninstalled, as real Pi sees it", async (_, rootOf) => {
  await using pi = await startPi();
  const options = { cwd: pi.cwd, env: cleanEnvironment(pi.home, pi.agentDir), encoding: "utf8" };
  const run = (root, command) =>
    JSON.parse(spawnSync(process.execPath, [join(root, "dist/cli.js"), command, "--json"], options).stdout);
  const check = () => run(resolve(DIST, ".."), "doctor").find(({ name }) => name === "extension").detail;
  const isLoaded = async () => {
    await pi.restart();
    return (await pi.send({ type: "get_commands" })).commands.some(({ name }) => name === "context");
  };
  await pi.prompt("Hello.");
  const [root, settings] = [rootOf(), readFileSync(join(pi.agentDir, "settings.json"), "utf8")];

  expect([run(root, "install").changed, run(root, "install").changed]).toEqual([true, false]);
  expect([await isLoaded(), check()]).toEqual([true, expect.stringContaining("Pi loads")]);
  expect([run(root, "uninstall").changed, run(root, "uninstall").changed]).toEqual([true, false]);
  expect(readFileSync(join(pi.agentDir, "settings.json"), "utf8")).toBe(settings);
  expect([await isLoaded(), check()]).toEqual([false, expect.stringContaining("Not registered")]);
});
