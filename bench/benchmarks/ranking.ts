/** What a model that is trained on one session gains on each of the others. */

import { basename } from "node:path";
import { DEFAULT_SETTINGS } from "@plimsoll/core/config/schema";
import type { Figures } from "@plimsoll/core/quality/metrics";
import { conditionsOf, failedNames } from "@plimsoll/core/ranking/gate";
import { whole } from "@plimsoll/core/usage/figures";
import { evaluateModel } from "@plimsoll/inspector/ranking/evaluate-model";
import { trainModel } from "@plimsoll/inspector/ranking/train-model";
import { OpenSession } from "@plimsoll/inspector/session/open-session";
import { loadCatalogue } from "@plimsoll/pi/catalogue/catalogue";
import type { Row, Workload } from "../benchmark.ts";

/** A shorter session has too few folds to learn from. */
const FEWEST_CALLS = 200;

function describe({ rates, weight }: Figures): string {
  const recall = (["edit", "path", "command", "identifier"] as const).map(
    (name) => `${name}s ${rates[name].part}/${rates[name].whole}`,
  );
  return `${recall.join(", ")}; cost ${whole(weight)}`;
}

export async function run({ sessions, scratch }: Workload): Promise<Row[]> {
  const limits = { ...DEFAULT_SETTINGS.ranking, minimumHeldOutProjects: 1 };
  const common = { agentDir: scratch, catalogue: await loadCatalogue(scratch), limits, named: true };
  const long = sessions.filter((path) => new OpenSession(path).calls.length >= FEWEST_CALLS);
  return long.flatMap((taught) => {
    const others = long.filter((path) => path !== taught);
    if (others.length === 0) return [];
    const evaluation = evaluateModel(trainModel({ ...common, paths: [taught] }), { ...common, paths: others });
    const failed = failedNames(conditionsOf(evaluation, limits));
    return {
      work: `Rank ${others.map((path) => basename(path)).join(", ")}, trained on ${basename(taught)}`,
      peer: `Static: ${describe(evaluation.static)}`,
      ours: `${describe(evaluation.learned)}; ${evaluation.latencyMs?.toFixed(1)} ms at p95`,
      target: `The gate, on one project${failed.length > 0 ? ` (failed: ${failed.join("; ")})` : ""}`,
      met: failed.length === 0,
    };
  });
}
