import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_SETTINGS } from "@plimsoll/core/config/schema";
import { BackgroundIndex } from "@plimsoll/engine/project/background-index";
import * as fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { writeFiles } from "../support/pi-home.ts";
import { nodeCommand } from "../support/pi-rpc.ts";
import { DIST } from "../support/plimsoll-pi.ts";
import { scratchFolder } from "../support/session-files.ts";
import { hasNoFileLimit } from "./command.ts";
import { corrupt, garble, unusable } from "./damage.ts";
import { sampled } from "./random.ts";

const PROGRAM = join(DIST, "project-indexer.js");

function project(files = 1) {
  const home = realpathSync(scratchFolder());
  const [root, database] = [join(home, "project"), join(home, "cache/project.db")];
  mkdirSync(root);
  execFileSync("git", ["init"], { cwd: root, stdio: "ignore" });
  const source = (file: number) => Array.from({ length: 50 }, (_, at) => `function f${file}_${at}() {}\n`).join("");
  writeFiles(root, Object.fromEntries(Array.from({ length: files }, (_, file) => [`${file}.js`, source(file)])));
  const job = { root, database, limits: DEFAULT_SETTINGS.project };
  const told: string[] = [];
  const index = new BackgroundIndex(PROGRAM, (message) => told.push(message));
  onTestFinished(() => index.stop());
  return {
    ...job,
    told,
    start: (maxFileKb?: number) => spawn(...nodeCommand([PROGRAM, JSON.stringify(job)], maxFileKb)),
    async pass() {
      index.refresh(job);
      await vi.waitUntil(() => !index.isRefreshing, 60_000);
      return index.outcome;
    },
    /** It lets go of the file afterwards, so that all of the index is in that one file. */
    pathsOf(name: string) {
      const found = index.read(database, (open) => open.source(root, 1e6).declarationsNamed(name));
      index.stop();
      return found?.map(({ path }) => path);
    },
  };
}

const damages = { ...corrupt, "garbled where only a search reads": (path) => garble(path, "declarations_by_name") };

it.each(Object.entries(damages).flatMap(([name, damage]) => ["pass", "search"].map((by) => [name, by, damage])))(
  "an index that is %s is named and made again, when a %s comes first",
  async (_, by, damage) => {
    const { database, told, pass, pathsOf } = project();
    await pass();
    damage(database);
    if (by === "pass") await pass();
    pathsOf("f0_1");
    await pass();
    expect(pathsOf("f0_1")).toEqual(["0.js"]);
    expect(told).toEqual([expect.stringContaining(`${database} was damaged (`)]);
  },
);

it.each(Object.entries(unusable))("an index that is %s is named", async (_, { make, cause }) => {
  const { root, database, told, pass } = project();
  await pass();
  make(database);
  writeFiles(root, { "new.js": "function fresh() {}\n" });
  await pass();
  expect(told).toEqual([expect.stringMatching(cause)]);
  expect(told[0]).toContain(database);
});

it.skipIf(hasNoFileLimit)("a full disk is named, and the index is finished once there is room", async () => {
  const { database, start, pass } = project(50);
  expect(await text(start(60).stderr)).toContain(`(${database}). The disk may be full`);
  expect(await pass()).toMatchObject({ survey: { files: 50, declarations: 2500 } });
});

it("the index is whole after the indexer is killed again and again", async () => {
  const { database, told, start, pass, pathsOf } = project(800);
  for (const delay of await sampled(fc.nat(600), 4)) {
    const child = start();
    const ended = once(child, "exit");
    await vi.waitUntil(() => existsSync(database), { timeout: 30_000, interval: 5 });
    await sleep(delay);
    child.kill("SIGKILL");
    await ended;
  }
  expect(await pass()).toMatchObject({ survey: { files: 800, declarations: 40_000 } });
  expect([pathsOf("f799_49"), told]).toEqual([["799.js"], []]);
});
