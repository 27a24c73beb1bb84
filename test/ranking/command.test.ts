import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { modelPath } from "@plimsoll/engine/ranking/model-file";
import { expect, it } from "vitest";
import { cleanEnvironment } from "../support/pi-home.ts";
import { fileWith, scratchFolder } from "../support/session-files.ts";
import { queuedWork } from "./queued-work.ts";

const CLI = join(import.meta.dirname, "../../dist/cli.js");

function home() {
  const folder = scratchFolder();
  const agentDir = join(folder, "agent");
  const sessions = join(agentDir, "sessions", "all");
  mkdirSync(sessions, { recursive: true });
  const settings = { context: { workingSetTokens: 8000 }, ranking: { maxLatencyMs: 60_000 } };
  writeFileSync(join(agentDir, "plimsoll.json"), JSON.stringify(settings));
  const env = cleanEnvironment(folder, agentDir);
  const run = (...args: string[]) => spawnSync(process.execPath, [CLI, ...args], { env, encoding: "utf8" });
  return {
    agentDir,
    run,
    json: (...args: string[]) => JSON.parse(run(...args, "--json").stdout),
    save: (name: string, text = queuedWork(name)) => fileWith(text, join(sessions, `${name}.jsonl`)),
  };
}

it("trains on the archive, promotes on the rest of it, and only then changes plans", () => {
  const { agentDir, run, json, save } = home();
  const [path] = ["ant", "bee", "cat", "dog", "elk"].map((name) => save(name));
  const replay = (mode: string) => json("replay", path, "--set", `ranking.mode=${mode}`);
  const off = replay("off");
  expect(existsSync(join(modelPath(agentDir, "trained"), ".."))).toBe(false);

  expect(json("ranking", "train")).toMatchObject({ trained: { sessions: 3 }, promoted: { state: "missing" } });
  expect(readFileSync(modelPath(agentDir, "trained"), "utf8")).not.toMatch(/queue|compute|src\/|\/work/);
  const unpromoted = replay("active");
  expect(unpromoted.calls).toEqual(off.calls);
  expect(unpromoted.assumptions.join()).toContain("no model has been promoted");
  expect(replay("shadow").calls).toEqual(off.calls);

  const trial = json("ranking", "promote");
  expect(trial.conditions.filter(({ passed }) => !passed)).toEqual([]);
  expect(trial).toMatchObject({ promoted: true, sessions: 2, projects: 2 });
  expect(trial.learned.rates.edit.part).toBeGreaterThan(trial.static.rates.edit.part);
  expect(replay("active").calls).not.toEqual(off.calls);
  expect(run("ranking").stdout).toContain("Promoted model: from 3 sessions");
}, 120_000);

it("refuses a training session's copies and forks, and names each failed condition", () => {
  const { agentDir, run, json, save } = home();
  const original = save("ant");
  json("ranking", "train", original);
  const moved = { id: "other", cwd: "/elsewhere", day: 9 };
  const related = [
    original,
    save("copy", queuedWork("ant", { header: moved }).replaceAll(/"e(\d+)"/g, '"x$1"')),
    save("fork", queuedWork("bee", { header: { parentSession: original } })),
  ];
  const { status, stdout, stderr } = run("ranking", "promote", ...related, save("cat"), "--json");
  expect([status, stderr]).toEqual([1, "plimsoll: Not promoted. It failed: apart from training; enough projects.\n"]);
  expect(JSON.parse(stdout)).toMatchObject({ notApart: related, sessions: 1 });
  expect(existsSync(modelPath(agentDir, "promoted"))).toBe(false);
}, 60_000);

it("learns from our feedback and from DS4's on retrieved history, and from no other", () => {
  const { json, save } = home();
  const custom = (customType: string, data: object) => ({ type: "custom", customType, data });
  const ds4 = (key: string, labelSource = "feedback") =>
    custom("ds4-context-ranking-feedback-v1", {
      candidateKeyHash: createHash("sha256").update(key).digest("hex"),
      label: "useful",
      labelSource,
    });
  const stated = (...extra: object[]) =>
    json("ranking", "train", save("ant", queuedWork("ant", { extra }))).trained.labels.block.stated;
  // Each of these is the result of a read.
  const ours = custom("plimsoll-ranking-feedback-v1", { entryId: "e103", label: "irrelevant" });
  expect(stated(ours, ds4("retrieval:e107"))).toBe(2);
  expect(stated(ds4("memory:e103"), ds4("retrieval:e107", "replay"))).toBe(0);
}, 60_000);

it("says why it cannot train or promote, and writes nothing", () => {
  const { agentDir, run, save } = home();
  const failure = (cause: string) => ({ status: 1, stdout: "", stderr: expect.stringContaining(cause) });
  expect(run("ranking", "train", save("ant", queuedWork("ant", { steps: 3 })))).toMatchObject(failure("Too little"));
  expect(run("ranking", "promote")).toMatchObject(failure("No model has been trained"));
  expect(existsSync(modelPath(agentDir, "trained"))).toBe(false);
}, 60_000);
