import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { type Calibration, COLD_CALIBRATION } from "@plimsoll/core/tokens/calibration";
import * as z from "zod";
import { cachePath } from "../storage/cache-location.ts";
import { writeWhole } from "../storage/whole-file.ts";

const storedCalibration = z.object({
  samples: z.int().min(1),
  weights: z.array(z.number().min(0)).length(COLD_CALIBRATION.weights.length),
  covariance: z.array(z.number()).length(COLD_CALIBRATION.covariance.length),
  thinkingExpiry: z.number().min(0).max(1),
});

/** One file for each exact model, so that two Pis on different models never write over each other. */
function pathOf(agentDir: string, model: string): string {
  const name = createHash("sha256").update(model).digest("hex").slice(0, 32);
  return cachePath(agentDir, "calibration", `${name}.json`);
}

/** Undefined if there is none that can be used. It is a cache: the model is then calibrated again. */
export function readCalibration(agentDir: string, model: string): Calibration | undefined {
  try {
    return storedCalibration.parse(JSON.parse(readFileSync(pathOf(agentDir, model), "utf8")));
  } catch {
    return undefined;
  }
}

export function writeCalibration(agentDir: string, model: string, calibration: Calibration): void {
  const path = pathOf(agentDir, model);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeWhole(path, JSON.stringify({ model, ...calibration }), { mode: 0o600, flush: false });
}
