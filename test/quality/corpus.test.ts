import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scoreCase } from "@plimsoll/core/quality/corpus";
import { figuresOf } from "@plimsoll/core/quality/metrics";
import { sumOfTallies } from "@plimsoll/core/quality/tally";
import { expect, it } from "vitest";
import { CORPUS } from "../../scripts/quality-corpus/cases.ts";
import { scratchAgentDir } from "../support/library.ts";
import { cleanEnvironment } from "../support/pi-home.ts";

const ROOT = join(import.meta.dirname, "../..");
const corpus = JSON.parse(readFileSync(join(ROOT, "resources/quality-corpus.json"), "utf8"));
const tallies = corpus.cases.map((each) => scoreCase(corpus, each));

it("ships what its script writes", () => {
  expect(corpus).toEqual(CORPUS);
});

it("folds in every case, and finds every stated label in the history", () => {
  for (const [index, { moves }] of corpus.cases.entries()) {
    const { folds, rates } = figuresOf(tallies[index]);
    expect([folds > 0, rates.evidence.whole]).toEqual([true, moves.flatMap(({ needs = [] }) => needs).length]);
  }
});

// A change to the planner may move these. Read the difference, then accept it with `vitest -u`.
it("has these aggregates", () => {
  const { calls, folds, ratios } = sumOfTallies(tallies);
  const shown = ["request", "exchanges", "provenance", "overflows", "cacheHits"];
  expect({
    calls,
    folds,
    ...Object.fromEntries(shown.map((name) => [name, ratios[name].join(" of ")])),
    recall: tallies.map((tally, index) => {
      const { part, whole } = figuresOf(tally).rates.evidence;
      return `${part} of ${whole}: ${corpus.cases[index].name}`;
    }),
  }).toMatchInlineSnapshot(`
    {
      "cacheHits": "535959 of 729943",
      "calls": 103,
      "exchanges": "271 of 271",
      "folds": 14,
      "overflows": "0 of 103",
      "provenance": "241 of 241",
      "recall": [
        "3 of 3: An edit to a file that was read before a long detour",
        "4 of 4: An edit to text that an earlier edit wrote, within one long turn",
        "1 of 1: A rule from the user's first message, in German",
        "3 of 3: A failure that is still open, and the command that showed it",
        "1 of 1: A value in an old output, which the request names",
        "2 of 2: One file of many, which the request only describes",
        "0 of 1: A row in an old page of data, with no hint of which",
      ],
      "request": "103 of 103",
    }
  `);
});

it("is run by doctor, with the same result after a rebuild and under any settings", () => {
  const { home, agentDir } = scratchAgentDir();
  const options = { cwd: home, env: cleanEnvironment(home, agentDir), encoding: "utf8" } as const;
  const run = (...args) => execFileSync(process.execPath, [join(ROOT, "dist/cli.js"), ...args], options);
  const check = () => JSON.parse(run("doctor", "--json")).find(({ name }) => name === "planner");
  const before = check();
  const { tokens } = figuresOf(sumOfTallies(tallies));
  expect(before).toMatchObject({
    status: "ok",
    detail: expect.stringContaining(`${tokens.toLocaleString("en")} tokens`),
  });
  run("config", "set", "context.workingSetTokens", "0");
  run("rebuild");
  expect(check()).toEqual(before);
});
