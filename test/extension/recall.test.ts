import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { countOnPage } from "@plimsoll/core/recall/pages";
import { expect, it, vi } from "vitest";
import { cleanEnvironment } from "../support/pi-home.ts";
import { callTool, DIST, startWithPlimsoll, storedFiles, toolNames } from "../support/plimsoll-pi.ts";
import { fileWith, scratchFolder } from "../support/session-files.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

/** Pi keeps only the last 2,000 lines of this, so the first is nowhere in the session. */
const FLOOD = { command: "echo needle-$((6*7)); seq 100000 104000" };

const objects = (pi) => storedFiles(pi, "cache/artifacts").filter((path) => /[/\\]\w\w[/\\]\w{64}$/.test(path));
const search = (pi, query, artifactId = "#3") => callTool(pi, "context_artifact_search", { artifactId, query });

async function flooded(options = {}, settings = undefined) {
  const pi = await startWithPlimsoll({ env: { TMPDIR: scratchFolder() }, ...options }, settings);
  const shown = await callTool(pi, "bash", FLOOD);
  return { pi, shown, temporary: /Full output: (.*)\]/.exec(shown)?.[1], [Symbol.asyncDispose]: pi.close };
}

it("recalls folded text and images on a 32k model, with tools of under 700 tokens in all", async () => {
  const files = { "cart.ts": "export const taxRate = 0.2;\n", "dot.png": Buffer.from(PIXEL, "base64") };
  await using pi = await startWithPlimsoll({ model: "messages/32k", files });
  await callTool(pi, "read", { path: "dot.png" });
  await callTool(pi, "read", { path: "cart.ts" });
  await callTool(pi, "edit", { path: "cart.ts", edits: [{ oldText: "0.2", newText: "0.25" }] });
  const before = toolNames(pi);
  await pi.command("/context fold");

  expect(await callTool(pi, "context_recall", { query: "cart.ts" })).toContain("export const taxRate = 0.25;");
  const ours = pi.provider.lastRequest().tools.filter(({ name }) => !before.includes(name));
  expect(ours.map(({ name }) => name)).toEqual(expect.arrayContaining(["context_recall", "context_artifact_search"]));
  expect(countOnPage(JSON.stringify(ours))).toBeLessThan(700);

  expect(await callTool(pi, "context_recall", { handle: 3 })).toContain("path: dot.png");
  const answer = pi.provider.lastRequest().messages.findLast(({ role }) => role === "tool");
  expect(answer.blocks.map(({ type }) => type)).toEqual(["text", "image"]);
  expect(await callTool(pi, "context_recall", { handle: "#900" })).toContain("Handles here run from #1 to #22");
  expect(pi.errors).toEqual([]);
});

it("stores the whole of an output that Pi cut, privately and under its hash", async () => {
  await using run = await flooded();
  const { pi, shown, temporary } = run;
  expect(shown).not.toContain("needle-42");
  await vi.waitFor(() =>
    expect(storedFiles(pi, "cache/artifacts/names").map((path) => basename(path).length)).toEqual([64]),
  );
  const [object] = objects(pi);
  expect(readFileSync(object)).toEqual(readFileSync(temporary));
  expect(basename(object)).toBe(createHash("sha256").update(readFileSync(object)).digest("hex"));
  expect(statSync(object).mode & 0o077).toBe(0);

  rmSync(temporary);
  await pi.restart();
  execFileSync(process.execPath, [join(DIST, "cli.js"), "rebuild"], {
    cwd: pi.cwd,
    env: cleanEnvironment(pi.home, pi.agentDir),
  });
  await pi.command("/context fold");
  expect(await search(pi, "NEEDLE")).toContain("1:needle-42\n2-100000");
  expect(pi.provider.lastRequest().text).toMatch(/#3 Excerpt of bash .* characters; context_artifact_search/);
});

it("restores a damaged or deleted object, and says so when only the session's part is left", async () => {
  await using run = await flooded();
  const { pi, temporary } = run;
  await search(pi, "needle");
  writeFileSync(objects(pi)[0], "needle-forged\n");
  expect(await search(pi, "needle")).toContain("1:needle-42");
  expect(readFileSync(objects(pi)[0])).toEqual(readFileSync(temporary));

  rmSync(join(pi.agentDir, "plimsoll/cache"), { recursive: true, maxRetries: 3 });
  expect(await pi.command("/context rebuild-index")).toMatch(
    /Indexed \d+ entries of this session, and restored 1 artifact/,
  );

  rmSync(temporary);
  rmSync(join(pi.agentDir, "plimsoll/cache"), { recursive: true, maxRetries: 3 });
  expect(await search(pi, "103999")).toMatch(/Only the end of this output[\s\S]*:103999/);
});

it("names the search tool where a fresh result had to be cut", async () => {
  await using pi = await startWithPlimsoll({ model: "messages/32k" });
  const calls = [1, 2, 3].map((run) => ({
    name: "bash",
    arguments: { command: `seq -f 'run ${run} wrote line %g of it' 1800` },
  }));
  pi.provider.script({ calls }, "Noted.");
  await pi.prompt("Run all three.");
  expect(pi.provider.lastRequest().text).toMatch(/#3 Result of bash .*\(shortened; context_artifact_search/);
  expect(await search(pi, "line 900 of")).toContain("900:run 1 wrote line 900 of it");
  expect(pi.errors).toEqual([]);
});

it("reaches only the active branch", async () => {
  await using run = await flooded();
  const { pi } = run;
  await pi.goTo((await pi.entries()).find((entry) => entry.message?.role === "user").id);
  await callTool(pi, "bash", { command: "echo other" });
  expect(await search(pi, "103999")).toContain("No match in its 1 line");
  expect(await callTool(pi, "context_recall", { query: "103999" })).toContain("Nothing in this session");
});

it.each([
  ["an unsaved session", { args: ["--no-session"] }, undefined],
  ["an observer", {}, { context: { mode: "observer" } }],
])("stores nothing for %s, and still searches", async (_, options, settings) => {
  await using run = await flooded(options, settings);
  expect(await search(run.pi, "needle")).toContain("1:needle-42");
  expect(storedFiles(run.pi, "cache/artifacts")).toEqual([]);
});

it("goes on searching when the store cannot be written, and says so once", async () => {
  await using run = await flooded({ agentFiles: { "plimsoll/cache/artifacts": "a file in the way" } });
  expect(await search(run.pi, "needle")).toContain("1:needle-42");
  expect(run.pi.notices.filter(({ message }) => message.includes("Could not store artifacts"))).toHaveLength(1);
});

it.each([
  [
    "another extension's bash names",
    (
      path,
    ) => `pi.registerTool({ name: "bash", label: "bash", description: "Runs.", parameters: { type: "object", properties: {} },
      execute: async () => ({ content: [{ type: "text", text: "end [Full output: ${path}]" }], details: { fullOutputPath: "${path}" } }) });`,
  ],
  [
    "another extension has censored",
    () => `pi.on("tool_result", ({ toolName, content }) =>
      toolName === "bash" ? { content: [{ type: "text", text: content[0].text.replace("103999", "hidden") }] } : undefined);`,
  ],
])("does not read the output file that %s", async (_, body) => {
  const path = fileWith("needle-42\n", join(scratchFolder(), "pi-bash-0123456789abcdef.log"));
  const other = fileWith(`export default (pi) => { ${body(path)} };`, join(scratchFolder(), "other.ts"));
  await using run = await flooded({ extensions: [other, join(DIST, "extension.js")] });
  expect(await search(run.pi, "needle-42")).toContain("No match");
});
