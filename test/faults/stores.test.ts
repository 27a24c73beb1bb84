import { readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { emptyTally } from "@plimsoll/core/quality/tally";
import { storedTally, storeSamples } from "@plimsoll/engine/quality/sample-store";
import { ScoreCache, scoreCachePath } from "@plimsoll/engine/quality/score-cache";
import { VectorCache } from "@plimsoll/engine/semantic/vector-cache";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { startHost } from "../support/inspector-host.ts";
import { scratchAgentDir } from "../support/library.ts";
import { startWithPlimsoll, storedFiles } from "../support/plimsoll-pi.ts";
import { chain, header, jsonLines, reply, scratchFolder, sessionFile, user } from "../support/session-files.ts";
import { answer, askerOf, databaseIn, run } from "./command.ts";
import { corrupt, execute, garble, unusable } from "./damage.ts";

const BIRDS = [user("Where is the heron?"), reply("Gone.")];

describe("a command", () => {
  async function indexed() {
    const place = scratchAgentDir();
    const session = sessionFile(BIRDS, place.pathOf("birds"));
    return { ...place, session, hits: await answer(place.agentDir, "search", "heron") };
  }

  const damagedRow = (path: string) => execute(path, "UPDATE sessions SET summary = substr(summary, 2)");
  it.each(
    Object.entries({
      ...corrupt,
      "damaged inside a row": damagedRow,
      "garbled in its entries": (path) => garble(path, "entries"),
    }),
  )("names an index that is %s, and gives the same answer", async (_, damage) => {
    const { agentDir, hits } = await indexed();
    damage(databaseIn(agentDir));
    const { stdout, stderr } = await run(agentDir, ["search", "heron", "--json"]);
    expect([hits.length, JSON.parse(stdout)]).toEqual([1, hits]);
    expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(`${databaseIn(agentDir)} was damaged (`)]);
  });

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

describe("the quality samples", () => {
  function stored() {
    const [agentDir, told] = [scratchFolder(), []];
    const tell = (notice) => told.push(notice);
    const store = () =>
      storeSamples(agentDir, [{ time: 1, model: "m", tally: { ...emptyTally(), calls: 1 } }], 9, tell);
    store();
    const path = join(agentDir, "plimsoll/data/quality-samples.db");
    return { path, told, store, calls: () => storedTally(agentDir, tell).calls };
  }

  it.each(
    Object.entries({
      ...corrupt,
      "garbled in their table": (path) => garble(path, "samples"),
      "damaged inside a row": (path) => execute(path, "UPDATE samples SET tally = substr(tally, 2)"),
    }),
  )("are set aside, named and counted afresh if their file is %s", (_, damage) => {
    const { path, told, store, calls } = stored();
    damage(path);
    const damaged = readFileSync(path);
    expect(calls()).toBe(0);
    expect(readFileSync(/kept as (.*)\.$/.exec(told[0])[1]).equals(damaged)).toBe(true);
    store();
    expect([calls(), told]).toEqual([1, [expect.stringContaining(`${path} was damaged (`)]]);
  });

  it.each(Object.entries(unusable))("are named if their file is %s", (_, { make, cause }) => {
    const { path, store } = stored();
    make(path);
    expect(store).toThrow(cause);
    expect(store).toThrow(path);
  });
});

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
