import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ScoreCache, scoreCachePath } from "@plimsoll/engine/quality/score-cache";
import { VectorCache } from "@plimsoll/engine/semantic/vector-cache";
import Sqlite from "better-sqlite3";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { startHost } from "../support/inspector-host.ts";
import { scratchAgentDir } from "../support/library.ts";
import { startWithPlimsoll, storedFiles } from "../support/plimsoll-pi.ts";
import { chain, header, jsonLines, reply, scratchFolder, sessionFile, user } from "../support/session-files.ts";
import { answer, askerOf, databaseIn, run } from "./command.ts";

const execute = (path: string, sql: string) => void new Sqlite(path).exec(sql).close();
const overwrite = (path: string, byte: number, from: number, to?: number) =>
  writeFileSync(path, readFileSync(path).fill(byte, from, to));

const corrupt = {
  "not a database": (path: string) => overwrite(path, 120, 0),
  "garbled past its first page": (path: string) => overwrite(path, 120, 4096),
  "cut short": (path: string) => writeFileSync(path, readFileSync(path).subarray(0, 5000)),
};

const unusable = {
  "a folder": {
    cause: /unable to open/,
    make(path: string) {
      rmSync(path);
      mkdirSync(path);
    },
  },
  // A write version above 2 stops root too.
  "read-only": { cause: /readonly/, make: (path: string) => overwrite(path, 3, 18, 19) },
  "of a newer schema": {
    cause: /newer Plimsoll/,
    make: (path: string) => execute(path, "INSERT INTO migrations (name, checksum) VALUES ('future', '')"),
  },
};

const BIRDS = [user("Where is the heron?"), reply("Gone.")];

describe("a command", () => {
  async function indexed() {
    const place = scratchAgentDir();
    const session = sessionFile(BIRDS, place.pathOf("birds"));
    return { ...place, session, hits: await answer(place.agentDir, "search", "heron") };
  }

  const damagedRow = (path: string) => execute(path, "UPDATE sessions SET summary = substr(summary, 2)");
  it.each(Object.entries({ ...corrupt, "damaged inside a row": damagedRow }))(
    "gives the same answer from an index that is %s",
    async (_, damage) => {
      const { agentDir, hits } = await indexed();
      damage(databaseIn(agentDir));
      expect([hits.length, await answer(agentDir, "search", "heron")]).toEqual([1, hits]);
    },
  );

  it.each(Object.entries(unusable))("names an index that is %s, and still inspects a path", async (_, fault) => {
    const { agentDir, session, pathOf } = await indexed();
    fault.make(databaseIn(agentDir));
    sessionFile(BIRDS, pathOf("more"));
    const { status, stderr } = await run(agentDir, ["sessions"]);
    expect([status, stderr.trim().split("\n")]).toEqual([1, [expect.stringMatching(fault.cause)]]);
    expect(stderr).toContain(databaseIn(agentDir));
    expect(await answer(agentDir, "inspect", session)).toMatchObject({ entries: 2 });
  });
});

it("the inspector names an index that it cannot open, and catches up once it can", async () => {
  const sessions = { "birds.jsonl": jsonLines([header(), ...chain(BIRDS)]) };
  const host = await startHost(sessions, { "plimsoll/cache/context.db/stray": "" });
  onTestFinished(host.stop);
  const [ask, database] = [askerOf(host.url), databaseIn(join(host.sessionsDir, "../.."))];
  await vi.waitFor(async () => expect((await ask("status")).error).toMatch(/unable to open.*context\.db/), 30_000);
  rmSync(database, { recursive: true });
  await vi.waitFor(async () => expect(await ask("search", { text: "heron" })).toHaveLength(1), 30_000);
  await vi.waitFor(async () => expect((await ask("status")).error).toBeNull(), 30_000);
});

const everyFault = Object.entries(unusable).map(([name, { make }]) => [name, make] as const);

it.each([...Object.entries(corrupt), ...everyFault])(
  "a score cache that is %s never gives a wrong score",
  (_, damage) => {
    const agentDir = scratchFolder();
    const cache = new ScoreCache(agentDir);
    cache.write({ key: "a", stamp: "1" }, "old");
    cache.close();
    damage(scoreCachePath(agentDir));
    cache.write({ key: "a", stamp: "2" }, "new");
    expect(["new", undefined]).toContain(cache.read({ key: "a", stamp: "2" }));
    cache.close();
  },
);

describe("the vector cache", () => {
  const embedder = { id: "lengths", embed: async (texts) => texts.map(({ length }) => Float32Array.of(length)) };

  async function vectorsAfter(damage: (path: string) => void) {
    const path = join(scratchFolder(), "vectors.db");
    const cache = new VectorCache(path);
    await cache.vectors(embedder, ["a"]);
    cache.close();
    damage(path);
    return cache.vectors(embedder, ["a", "bb"]).finally(() => cache.close());
  }

  it.each(Object.entries(corrupt))("is made again if it is %s", async (_, damage) => {
    expect(await vectorsAfter(damage)).toEqual([Float32Array.of(1), Float32Array.of(2)]);
  });

  it.each(Object.entries(unusable))("is named if it is %s", async (_, { make, cause }) => {
    const { message } = await vectorsAfter(make).catch((error) => error);
    expect([message, message]).toEqual([expect.stringMatching(cause), expect.stringContaining("vectors.db")]);
  });
});

it("Pi goes on, planned and filtered, with a folder in each file's place, and tells of each once", async () => {
  await using pi = await startWithPlimsoll({
    model: "messages/32k",
    settings: { compaction: { enabled: false } },
    files: { "a.txt": "One line of many.\n".repeat(1900) },
  });
  async function turn(number: number) {
    pi.provider.script({ calls: [{ name: "read", arguments: { path: "a.txt", offset: number } }] }, "Read.");
    await pi.prompt(`Turn ${number}: password=x9Kd82mfA7qq [ds4:local-only]heron[/ds4:local-only]`);
  }
  await turn(1);
  await vi.waitFor(() => expect(storedFiles(pi).map((path) => basename(path))).toContain("context.db"), 30_000);
  await pi.restart();
  for (const path of storedFiles(pi)) unusable["a folder"].make(path);
  for (const number of [2, 3, 4, 5]) await turn(number);
  const warnings = () => pi.notices.filter(({ level }) => level !== "info").map(({ message }) => message);
  await vi.waitFor(() => expect(warnings().join()).toContain("search index"), 30_000);
  for (const subject of ["plan journal", "calibration", "search index"]) {
    expect(warnings().filter((warning) => warning.includes(subject))).toHaveLength(1);
  }
  expect(pi.provider.lastRequest().text).toMatch(/<folded-history>[\s\S]*Turn 1/);
  expect(pi.provider.requests.filter(({ text }) => /heron|x9Kd82mfA7qq/.test(text))).toEqual([]);
  expect(pi.errors).toEqual([]);
});
