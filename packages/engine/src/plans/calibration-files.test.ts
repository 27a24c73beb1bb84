import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { COLD_CALIBRATION } from "@plimsoll/core/tokens/calibration";
import { expect, it } from "vitest";
import { scratchFolder } from "../../../../test/support/session-files.ts";
import { readCalibration, writeCalibration } from "./calibration-files.ts";

const LEARNED = { ...COLD_CALIBRATION, samples: 7 };

it("keeps a calibration for the exact model only", () => {
  const agentDir = scratchFolder();
  writeCalibration(agentDir, "router/a/b:free", LEARNED);
  expect(["router/a/b:free", "router/a/b"].map((model) => readCalibration(agentDir, model))).toEqual([
    LEARNED,
    undefined,
  ]);
});

it.each(["", "{", JSON.stringify({ ...LEARNED, weights: [1] })])("starts cold from a damaged file (%#)", (text) => {
  const agentDir = scratchFolder();
  const folder = join(agentDir, "plimsoll/cache/calibration");
  writeCalibration(agentDir, "a/b", LEARNED);
  for (const name of readdirSync(folder)) writeFileSync(join(folder, name), text);
  expect(readCalibration(agentDir, "a/b")).toBeUndefined();
});
