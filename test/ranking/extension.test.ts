import { writeFileSync } from "node:fs";
import { modelPath, writeModel } from "@plimsoll/engine/ranking/model-file";
import { expect, it } from "vitest";
import { continues, play, startManagedPi } from "../support/played-work.ts";
import { workOf } from "../support/work.ts";
import { REVERSING } from "./reversing-model.ts";

it("folds in the learned order, and resumes that fold unchanged once the model is damaged", async () => {
  await using pi = await startManagedPi({
    plimsoll: { ranking: { mode: "active" }, context: { workingSetTokens: 1500 } },
  });
  writeModel(pi.agentDir, "promoted", REVERSING);
  await play(pi, workOf({ seed: 1, steps: 25 }));
  await pi.command("/context fold");
  await pi.prompt("Go on.");
  const folded = pi.provider.lastRequest();
  expect(await pi.command("/context ranking")).toMatch(
    /follow the promoted model.*File text: the orders differed in [1-9]/s,
  );

  writeFileSync(modelPath(pi.agentDir, "promoted"), "{");
  await pi.restart();
  await pi.prompt("Go on.");
  expect(continues(pi.provider.lastRequest(), folded)).toBe(true);
  expect(await pi.command("/context ranking")).toMatch(/the static order stands: .*promoted.json is damaged/);
}, 60_000);

it("stores feedback by the message's id, and refuses what names none", async () => {
  await using pi = await startManagedPi();
  await pi.prompt("Hello.");
  expect(await pi.command("/context ranking feedback useful #9")).toContain("no such message");
  expect(await pi.command("/context ranking feedback nice #1")).toContain("Usage");
  expect(await pi.command("/context ranking feedback useful #1")).toContain("Stored #1 as useful");
  const entries = await pi.entries();
  const { id } = entries.find(({ message }) => message?.role === "user");
  expect(entries.filter(({ type }) => type === "custom")).toMatchObject([
    { customType: "plimsoll-ranking-feedback-v1", data: { entryId: id, label: "useful" } },
  ]);
}, 60_000);
