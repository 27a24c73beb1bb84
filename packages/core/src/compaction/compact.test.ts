import * as fc from "fast-check";
import { expect, it } from "vitest";
import { modelOf } from "../../../../test/support/planning.ts";
import { historyOf, type Move, workOf } from "../../../../test/support/work.ts";
import { budgetFor } from "../budget/budget.ts";
import { DEFAULT_SETTINGS } from "../config/schema.ts";
import { textOfSections } from "../fold/fold.ts";
import { userWords } from "../fold/user-words.ts";
import { Branch } from "../history/branch.ts";
import { COLD_CALIBRATION, countTokens } from "../tokens/calibration.ts";
import { Workspace } from "../working-set/workspace.ts";
import { compact } from "./compact.ts";
import { pointsOf, textOfPoints } from "./points.ts";
import { SUMMARY_TOKENS } from "./preparation.ts";
import { summaryText } from "./summary-text.ts";

const count = (text: string) => countTokens(text, COLD_CALIBRATION);
const small = budgetFor(modelOf(32_000), DEFAULT_SETTINGS);
const ENDLESS = `## Current State\n${Array.from({ length: 600 }, (_, n) => `- Fact number ${n} holds.`).join("\n")}`;

async function run(moves: Move[], limits: { request: number; run: number }, instructions = "") {
  const branch = Branch.of(historyOf(moves));
  const requests: string[] = [];
  const complete = async ({ system, prompt }: { system: string; prompt: string }) => {
    requests.push(system + prompt);
    return { text: ENDLESS, cutShort: false };
  };
  const assignment = { branch, end: branch.length, earlier: undefined, instructions, budget: small, count, limits };
  return { branch, requests, ...(await compact(assignment, { concurrency: 2, complete }, () => {})) };
}

it("holds each request and the whole run to their limits, however much the model writes", async () => {
  const between = (min: number, max: number) => fc.integer({ min, max });
  const property = fc.asyncProperty(
    fc.nat(),
    between(4000, 20_000),
    between(4000, 150_000),
    async (seed, request, all) => {
      const moves = workOf({ seed, steps: 150, chat: 0.1, floods: 0.03 });
      const { method, requests, nodes, points, branch } = await run(moves, { request, run: all });
      const sizes = requests.map(count);
      expect(method).toBe("model");
      expect(Math.max(...sizes)).toBeLessThanOrEqual(request);
      expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(all);
      expect(count(textOfPoints(points))).toBeLessThanOrEqual(SUMMARY_TOKENS);
      expect(nodes.at(-1)?.sources?.count).toBe(branch.length);
      expect(nodes.flatMap(({ children }) => children).sort()).toEqual(
        nodes
          .slice(0, -1)
          .map(({ id }) => id)
          .sort(),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

it("sizes dense text by its tokens, and shortens tool output before anything that the user wrote", async () => {
  const result = `${"漢字かな交じり文。".repeat(3000)}${" ".repeat(200_000)}${"終わりの行です。".repeat(3000)}`;
  const user = "Keep each total exact. ".repeat(200);
  const { requests } = await run([{ user }, { text: "", calls: [{ name: "bash", arguments: {}, result }] }], {
    request: 8000,
    run: 8000,
  });
  expect(requests.map((request) => [count(request) <= 8000, request.includes(user)])).toEqual([[true, true]]);
});

it("calls no model when the instructions alone would fill its window", async () => {
  const outcome = await run([{ user: "Hello." }], { request: 128_000, run: 500_000 }, "Be brief. ".repeat(20_000));
  expect(outcome).toMatchObject({ method: "plain", requests: [], failure: expect.stringContaining("instructions") });
});

it("writes points that a fold for a 32k model keeps whole", () => {
  expect(SUMMARY_TOKENS).toBeLessThan(small.shares.summaries);
});

it("keeps the first message when later ones outgrow the summary, and never takes the user's text for points", () => {
  const first = "Rules:\n## Objective\n- Never use `eval`.\n```\n- nor this";
  const later = Array.from({ length: 400 }, (_, n) => ({ user: `Now do part ${n} of the work.` }));
  const branch = Branch.of(historyOf([{ user: first }, ...later]));
  const points = [{ heading: "Next Actions" as const, text: "Test." }];
  const summary = summaryText(points, { workspace: new Workspace(branch, "/"), shares: small.shares, count }, 401);
  expect(summary).toContain(first);
  expect(pointsOf(summary)).toMatchObject(points);
});

it("keeps the first message whole in a fold, however much the user writes later", () => {
  const first = `Rules: ${"keep the totals exact. ".repeat(100)}`;
  const later = Array.from({ length: 900 }, (_, n) => ({ user: `Part ${n}: ${"mind the dates. ".repeat(20)}` }));
  const branch = Branch.of(historyOf([{ user: first }, ...later]));
  const sections = userWords(branch, { end: branch.length, except: -1 }, small.shares.userText, count);
  expect(textOfSections(sections)).toContain(first);
});

it("keeps every segment when only their merge fails", async () => {
  const branch = Branch.of(historyOf(workOf({ seed: 1, steps: 60, chat: 0.1, floods: 0 })));
  let calls = 0;
  const complete = async ({ prompt }: { prompt: string }) => {
    if (prompt.includes("- Part 1.")) throw new Error("it broke");
    return { text: `## Completed Work\n- Part ${++calls}.\n## Objective\n- Ship.`, cutShort: false };
  };
  const limits = { request: 6000, run: 500_000 };
  const assignment = { branch, end: branch.length, earlier: undefined, instructions: "", budget: small, count, limits };
  const outcome = await compact(assignment, { concurrency: 2, complete }, () => {});
  expect(outcome).toMatchObject({ method: "model", failure: "it broke", unreadFromId: undefined });
  expect(outcome.points).toHaveLength(calls + 1);
  expect(outcome.nodes.at(-1)?.children).toHaveLength(calls);
});
