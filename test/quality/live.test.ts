import { readFileSync } from "node:fs";
import { METRICS, rateText } from "@plimsoll/core/quality/metrics";
import { storedTally } from "@plimsoll/engine/quality/sample-store";
import { missesView } from "@plimsoll/inspector/quality/misses-view";
import { expect, it, vi } from "vitest";
import { isFolded, play, startManagedPi } from "../support/played-work.ts";
import { storedFiles } from "../support/plimsoll-pi.ts";
import { workOf } from "../support/work.ts";

const WORK = workOf({ seed: 1, steps: 40, chat: 0.15 });
const SMALL = { modelAwareness: { overrides: { "*": { contextWindow: 16_000 } } } };
const qualityFiles = (pi) => storedFiles(pi).filter((path) => /quality[^/\\]*$/.test(path));
const cellOf = (report, label) => new RegExp(`^${label} +(not measured|\\S+)`, "m").exec(report)?.[1];

it("scores a managed session as the inspector does, and writes nothing while recording is off", async () => {
  await using pi = await startManagedPi({ plimsoll: SMALL });
  expect(await pi.command("/context quality")).toContain("No call has been made");
  expect((await play(pi, WORK)).some(isFolded)).toBe(true);
  await pi.command("/context off");
  pi.provider.script("Unplanned.");
  await pi.prompt("One more.");
  const report = await pi.command("/context quality");

  const target = { key: "", path: await pi.sessionFile(), agentDir: pi.agentDir, synthetic: false };
  const { rates, folds } = (await missesView(target, { kind: "recorded" })).figures;
  expect([folds > 0, rates.edit.whole > 0, rates.fallbacks.part, rates.exchanges.value]).toEqual([true, true, 1, 1]);
  // The two share tokens out by calibrations of their own, so only what is counted exactly is compared.
  const exact = METRICS.filter(({ group, label }) => group !== "budget" && !label.endsWith("tokens"));
  expect(exact.map(({ label }) => cellOf(report, label))).toEqual(exact.map(({ name }) => rateText(rates[name])));
  await pi.restart();
  expect([qualityFiles(pi), pi.errors]).toEqual([[], []]);
});

it("records only counts, of calls made while it is on, and keeps at most maxSamples", async () => {
  await using pi = await startManagedPi({ plimsoll: { quality: { maxSamples: 5 } } });
  const ask = (text) => {
    pi.provider.script("It is in secretSauce.");
    return pi.prompt(text);
  };
  await ask("Before it is on.");
  await pi.command("/context config set quality.enabled true");
  await ask("Where is secretSauce?");
  await vi.waitFor(() => expect(storedTally(pi.agentDir).ratios.identifier).toEqual([1, 1]), 10_000);

  await ask("Just before Pi stops.");
  await pi.restart();
  await ask("After a resume.");
  await vi.waitFor(() => expect(storedTally(pi.agentDir).calls).toBe(3), 10_000);
  for (let turn = 0; turn < 4; turn++) await ask("Again.");
  await pi.restart();
  expect(await pi.command("/context quality")).toContain("LAST 5 CALLS RECORDED");
  for (const path of qualityFiles(pi)) expect(readFileSync(path, "latin1")).not.toContain("secretSauce");
  expect(pi.errors).toEqual([]);
});
