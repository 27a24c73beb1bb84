import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { checksum } from "@plimsoll/core/planner/checksum";
import { CONTEST_KINDS } from "@plimsoll/core/ranking/contest";
import { FEATURES } from "@plimsoll/core/ranking/features";
import * as z from "zod";
import { cachePath } from "../storage/cache-location.ts";
import { writeWhole } from "../storage/whole-file.ts";

const FORMAT = "plimsoll-ranking-v1";

const kind = z.enum(CONTEST_KINDS);
const storedModel = z.object({
  weights: z.partialRecord(kind, z.array(z.number())),
  labels: z.record(kind, z.object({ useful: z.int(), irrelevant: z.int(), stated: z.int() })),
  sessions: z.int(),
  /** Hashes of the training sessions' ids, paths and calls, by which their forks and copies are known. */
  marks: z.array(z.number()),
  /** From its last trial for promotion. Empty if it has had none. */
  conditions: z.array(z.object({ name: z.string(), passed: z.boolean(), finding: z.string() })),
});

export type StoredModel = z.output<typeof storedModel>;

/** Training writes one and promotion the other, so a new model never displaces one that is in use. */
export type Slot = "trained" | "promoted";

export type ModelFile =
  { state: "sound"; model: StoredModel } | { state: "missing" } | { state: "unusable"; cause: string };

export function modelPath(agentDir: string, slot: Slot): string {
  return cachePath(agentDir, "ranking", `${slot}.json`);
}

export function writeModel(agentDir: string, slot: Slot, model: StoredModel): void {
  const path = modelPath(agentDir, slot);
  const file = { format: FORMAT, features: FEATURES, checksum: checksum([JSON.stringify(model)]), model };
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeWhole(path, JSON.stringify(file), { mode: 0o600 });
}

export function readModel(agentDir: string, slot: Slot): ModelFile {
  const path = modelPath(agentDir, slot);
  const unusable = (why: string): ModelFile => ({ state: "unusable", cause: `${path} ${why}` });
  let file: Record<string, unknown> | null;
  try {
    file = JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return { state: "missing" };
    return unusable(code ? `cannot be read (${code})` : "is damaged: it is not JSON");
  }
  if (file?.format !== FORMAT) return unusable(`is not in the format ${FORMAT}`);
  if (JSON.stringify(file.features) !== JSON.stringify(FEATURES)) return unusable("was trained on other features");
  const { data: model } = storedModel.safeParse(file.model);
  if (!model || file.checksum !== checksum([JSON.stringify(file.model)])) {
    return unusable("is damaged: it does not match its checksum");
  }
  return { state: "sound", model };
}
