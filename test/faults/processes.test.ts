import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { startHost } from "../support/inspector-host.ts";
import { scratchAgentDir } from "../support/library.ts";
import { startWithPlimsoll } from "../support/plimsoll-pi.ts";
import { chain, fileWith, header, jsonLines, reply, user } from "../support/session-files.ts";
import { answer, askerOf, commandOn, databaseIn, run } from "./command.ts";
import { sampled } from "./random.ts";

// A delay only picks where a process dies. Every outcome must pass.
const delays = (longest: number, count: number) => sampled(fc.nat(longest), count);

const indexCheck = async (agentDir: string) => {
  const { stdout } = await run(agentDir, ["doctor", "--json"]);
  return JSON.parse(stdout).find(({ name }) => name === "index").status;
};

it("gives the answers of a clean index after the indexer is killed again and again", async () => {
  const { agentDir, pathOf } = scratchAgentDir();
  const files = Array.from({ length: 20 }, (_, file) => {
    const words = (turn: number) => Array.from({ length: 150 }, (_, at) => `w${(file * turn + at * 7) % 5000}`);
    const turns = Array.from({ length: 100 }, (_, turn) => [user(`Part${turn}.`), reply(words(turn).join(" "))]);
    const content = jsonLines([header({ id: `session-${file}` }), ...chain(turns.flat())]);
    return { path: fileWith(content, pathOf(`${file}`)), content };
  });
  const answers = async () => [await answer(agentDir, "sessions"), await answer(agentDir, "search", "Part7")];
  const clean = await answers();
  expect(clean.map(({ length }) => length)).toEqual([20, 20]);

  for (const round of [await delays(150, 2), await delays(500, 3)]) {
    rmSync(dirname(databaseIn(agentDir)), { recursive: true });
    for (const delay of round) {
      const child = commandOn(agentDir).launch("search", "Part7");
      const ended = once(child, "exit");
      await vi.waitUntil(() => existsSync(databaseIn(agentDir)), { timeout: 30_000, interval: 5 });
      await sleep(delay);
      child.kill("SIGKILL");
      await ended;
    }
    expect(await answers()).toEqual(clean);
  }
  expect(await indexCheck(agentDir)).toBe("ok");
  expect(files.filter(({ path, content }) => readFileSync(path, "utf8") !== content)).toEqual([]);
});

it("resumes planned and filtered, with all that was written, wherever Pi is killed", async () => {
  await using pi = await startWithPlimsoll({
    model: "messages/32k",
    settings: { compaction: { enabled: false } },
    files: { "a.txt": "One line of many.\n".repeat(900) },
  });
  const readsTwice = () => [1, 2].map(() => ({ calls: [{ name: "read", arguments: { path: "a.txt" } }] }));
  pi.provider.script(...readsTwice(), "Read.");
  await pi.prompt("Keep the API. [ds4:local-only]heron[/ds4:local-only] password=x9Kd82mfA7qq");
  await pi.command("/context pin Never edit vendor/");
  const file = await pi.sessionFile();
  for (const delay of await delays(350, 3)) {
    const before = readFileSync(file, "utf8");
    pi.provider.script(...readsTwice(), "Read.");
    await pi.send({ type: "prompt", message: "Again." });
    await sleep(delay);
    await pi.restart({ crash: true });
    await pi.prompt("Go on.");
    expect(pi.provider.lastRequest().text).toContain("Keep the API.");
    expect(pi.provider.lastRequest().text).toContain("Never edit vendor/");
    expect(readFileSync(file, "utf8").startsWith(before)).toBe(true);
  }
  expect(pi.provider.requests.filter(({ text }) => /heron|x9Kd82mfA7qq/.test(text))).toEqual([]);
  expect(await pi.command("/context health")).toMatch(/0 calls fell back/);
  expect(pi.errors).toEqual([]);
});

it("lets four Pis and the inspector share one index, and one placeholder key", async () => {
  const host = await startHost({});
  onTestFinished(host.stop);
  const agentDir = join(host.sessionsDir, "../..");
  const pis = [];
  // Each writes the shared models.json as it starts, so they start in turn.
  for (let count = 0; count < 4; count++) {
    const pi = await startWithPlimsoll({ home: dirname(agentDir) });
    onTestFinished(pi.close);
    pis.push(pi);
  }
  await Promise.all(
    pis.map(async (pi, number) => {
      for (const delay of await delays(400, 3)) {
        await pi.prompt(`Heron ${number}: password=x9Kd82mfA7qq`);
        await sleep(delay);
      }
    }),
  );
  const placeholders = pis.map((pi) => /password=(\S+)/.exec(pi.provider.lastRequest().text)?.[1]);
  expect([new Set(placeholders).size, placeholders[0]]).toEqual([1, expect.not.stringContaining("x9Kd")]);
  expect(pis.flatMap(({ errors }) => errors)).toEqual([]);
  const ask = askerOf(host.url);
  await vi.waitFor(async () => expect(await ask("search", { text: "Heron" })).toHaveLength(12), 30_000);
  expect(await answer(agentDir, "search", "Heron")).toHaveLength(12);
  expect(readdirSync(join(agentDir, "plimsoll/data/plans"))).toHaveLength(4);
  expect(await indexCheck(agentDir)).toBe("ok");
});
