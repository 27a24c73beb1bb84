import { readCalibration } from "@plimsoll/engine/plans/calibration-files";
import { expect, test } from "vitest";
import { isFolded, play } from "../support/played-work.ts";
import { Project, workOf } from "../support/work.ts";
import { APIS, expectNoLeak, expectNoWordsInRecords, MARKED, startPlanted, workLocally } from "./planted.ts";

const OVERRIDDEN_WINDOW = 20_000;

test.each(APIS)("a walk over windows and providers fits each, and keeps restricted text at home (%s)", async (api) => {
  const overridden = `${api}/128k`;
  await using pi = await startPlanted(
    { model: `${api}/200k`, files: Object.fromEntries(new Project(1).files) },
    {
      // Folding for money would keep every request small, and no window would be tried.
      context: { minFoldTokens: 500_000 },
      modelAwareness: { overrides: { [overridden]: { contextWindow: OVERRIDDEN_WINDOW } } },
    },
  );
  await play(pi, workOf({ seed: 1, steps: 60, chat: 0.15 }), { thinking: true });
  await workLocally(pi);
  expect(pi.provider.lastRequest().tokens).toBeGreaterThan(32_000);

  const walk = [`${api}/32k`, "ollama/32k", overridden, "ollama/128k", `${api}/200k`, "ollama/200k"];
  for (const model of walk) {
    await pi.setModel(model);
    await pi.prompt(`Now on ${model}.`);
    const request = pi.provider.lastRequest();
    expect(`${request.provider}/${request.model}`).toBe(model);
    expect(request.text.includes(MARKED)).toBe(model.startsWith("ollama"));
    if (model.endsWith("/32k")) expect(isFolded(request)).toBe(true);
    if (model === overridden) {
      expect(request.tokens).toBeLessThan(OVERRIDDEN_WINDOW);
      expect(await pi.command("/context model")).toContain("takes 20,000 tokens");
    }
  }
  await pi.stop();
  for (const model of walk) {
    const calls = pi.provider.requests.filter((request) => `${request.provider}/${request.model}` === model);
    // Reading a changed history again may count its last call once more.
    expect((readCalibration(pi.agentDir, model)?.samples ?? 0) - calls.length).toBeOneOf([0, 1]);
  }
  expectNoLeak(pi);
  expectNoWordsInRecords(pi);
});
