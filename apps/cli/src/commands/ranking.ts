import type { Settings } from "@plimsoll/core/config/schema";
import { conditionsOf, failedNames } from "@plimsoll/core/ranking/gate";
import { counted } from "@plimsoll/core/usage/figures";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import { readModel, writeModel } from "@plimsoll/engine/ranking/model-file";
import { describeConditions, describeStatus, rankingStatus } from "@plimsoll/engine/ranking/ranking-status";
import { evaluateModel } from "@plimsoll/inspector/ranking/evaluate-model";
import type { RankingRun } from "@plimsoll/inspector/ranking/ranking-run";
import { sessionsFor } from "@plimsoll/inspector/ranking/session-choice";
import { trainModel } from "@plimsoll/inspector/ranking/train-model";
import { loadCatalogue } from "@plimsoll/pi/catalogue/catalogue";
import { agentDir } from "@plimsoll/pi/locations";
import { resolveSession } from "../resolve-session.ts";
import { printResult, showProgress } from "../terminal.ts";
import { listSessions } from "./sessions.ts";

interface Options {
  json?: boolean;
}

function globalSettings(): Settings {
  return new SettingsFiles(agentDir(), undefined).current().settings;
}

async function withRun<Result>(
  use: "training" | "trial",
  names: readonly string[],
  work: (run: RankingRun) => Result,
): Promise<Result> {
  const [settings, named] = [globalSettings(), names.length > 0];
  const paths = named ? [] : sessionsFor(use, await listSessions(), settings);
  for (const name of names) paths.push(await resolveSession(name));
  const onProgress = (done: number, total: number): void =>
    showProgress(`Replaying sessions for ${use}: ${done} of at most ${total}`);
  const catalogue = await loadCatalogue(agentDir());
  try {
    return work({ agentDir: agentDir(), catalogue, limits: settings.ranking, paths, named, onProgress });
  } finally {
    showProgress(null);
  }
}

export function status({ json }: Options): void {
  printResult(rankingStatus(agentDir(), globalSettings().ranking.mode), json, describeStatus);
}

export async function train(names: string[], options: Options): Promise<void> {
  writeModel(agentDir(), "trained", await withRun("training", names, trainModel));
  status(options);
}

export async function promote(names: string[], { json }: Options): Promise<void> {
  const file = readModel(agentDir(), "trained");
  if (file.state !== "sound") {
    const cause = file.state === "missing" ? "No model has been trained" : file.cause;
    throw new Error(`${cause}. Run \`plimsoll ranking train\`.`);
  }
  const { ranking } = globalSettings();
  const evaluation = await withRun("trial", names, (run) => evaluateModel(file.model, run));
  const conditions = conditionsOf(evaluation, ranking);
  const failed = failedNames(conditions);
  const promoted = failed.length === 0;
  writeModel(agentDir(), "trained", { ...file.model, conditions });
  if (promoted) writeModel(agentDir(), "promoted", { ...file.model, marks: [], conditions });

  const use = ranking.mode === "active" ? "" : " To use it: plimsoll config set ranking.mode active";
  printResult({ promoted, conditions, ...evaluation }, json, ({ sessions }) =>
    [
      `Tried on ${counted(sessions, "session")} that training did not see.`,
      describeConditions(conditions),
      ...(promoted ? [`Promoted.${use}`] : []),
    ].join("\n\n"),
  );
  if (!promoted) throw new Error(`Not promoted. It failed: ${failed.join("; ")}.`);
}
