import { readFileSync, writeFileSync } from "node:fs";
import { Branch } from "@plimsoll/core/history/branch";
import type { Contest } from "@plimsoll/core/ranking/contest";
import { expect, it } from "vitest";
import { REVERSING } from "../../../../test/ranking/reversing-model.ts";
import { scratchFolder } from "../../../../test/support/session-files.ts";
import { modelPath, writeModel } from "./model-file.ts";
import { RankingInForce } from "./ranking-in-force.ts";

const contest = (tiers = [0, 0, 0]): Contest => ({
  kind: "block",
  branch: new Branch(),
  shownFrom: 0,
  entrants: tiers.map((tier, at) => ({ features: [-at], tier, text: () => "", sources: () => [] })),
  chosen: [0, 1],
  take: (order) => order.slice(0, 2),
});

function inForce(model = REVERSING) {
  const agentDir = scratchFolder();
  const notices: string[] = [];
  for (const slot of ["trained", "promoted"] as const) writeModel(agentDir, slot, model);
  return { agentDir, notices, ranking: new RankingInForce(agentDir, (notice) => notices.push(notice)) };
}

it("reorders when active, below any higher tier", () => {
  const ranker = inForce().ranking.ranker("active");
  expect([ranker(contest()), ranker(contest([1, 0, 0]))]).toEqual([
    [2, 1],
    [0, 2],
  ]);
  expect(ranker({ ...contest(), kind: "excerpt" })).toEqual([0, 1]);
});

it("only compares in shadow", () => {
  const { ranking } = inForce();
  expect(ranking.ranker("shadow")(contest())).toEqual([0, 1]);
  expect(ranking.comparisons.get("block")).toEqual({ choices: 1, differing: 1, static: 2, shared: 1, others: 1 });
});

it.each([
  ["is not JSON", (text: string) => text.slice(0, 80)],
  ["does not match its checksum", (text: string) => text.replace("[-2]", "[-3]")],
  ["is not in the format", (text: string) => text.replace("ranking-v1", "ranking-v2")],
  ["is not in the format", () => "null"],
  ["other features", (text: string) => text.replace("sinceSeen", "sinceLunch")],
])("drops a model, and says once that it %s", (cause, spoil) => {
  const { agentDir, ranking, notices } = inForce();
  expect(ranking.ranker("active")).toBeDefined();
  const path = modelPath(agentDir, "promoted");
  writeFileSync(path, `${spoil(readFileSync(path, "utf8"))}\n`);
  expect([ranking.ranker("off"), notices.length]).toEqual([undefined, 0]);
  expect([ranking.ranker("active"), ranking.ranker("active")]).toEqual([undefined, undefined]);
  expect(notices).toEqual([expect.stringContaining(cause)]);
});

it("does not take a copied file for a promotion", () => {
  const { ranking, notices } = inForce({ ...REVERSING, conditions: [] });
  expect(ranking.ranker("active")).toBeUndefined();
  expect(notices).toEqual([expect.stringContaining("has not passed")]);
});
