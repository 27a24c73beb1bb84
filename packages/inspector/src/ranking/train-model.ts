import { Hindsight } from "@plimsoll/core/quality/hindsight";
import { Labeller } from "@plimsoll/core/ranking/labels";
import { labelCounts, type Sample, thinned, train } from "@plimsoll/core/ranking/training";
import { counted } from "@plimsoll/core/usage/figures";
import type { StoredModel } from "@plimsoll/engine/ranking/model-file";
import { feedbackIn } from "@plimsoll/pi/session/ranking-feedback";
import { replayBranch } from "../replay/branch-replay.ts";
import { type RankingRun, type RunSession, sessionsOf } from "./ranking-run.ts";

/** Throws if the sessions hold too few labels. It writes nothing. */
export function trainModel(run: RankingRun): StoredModel {
  const { minimumTrainingSamples, maxTrainingSamples } = run.limits;
  let held: Sample[][] = [];
  const marks: number[][] = [];
  for (const session of sessionsOf(run)) {
    marks.push(session.marks);
    held.push(samplesOf(session, run.agentDir));
    const share = Math.floor(maxTrainingSamples / Math.max(1, held.filter(({ length }) => length > 0).length));
    held = held.map((own) => thinned(own, share));
  }
  const samples = held.flat();
  const weights = train(samples, minimumTrainingSamples);
  if (Object.keys(weights).length === 0) {
    const useful = samples.filter((sample) => sample.useful).length;
    throw new Error(
      `Too little to learn from: ${counted(marks.length, "session")} gave ${counted(samples.length, "label")}, ${useful} of them useful. Training needs ${minimumTrainingSamples}, of both sorts, and only a session long enough to fold gives any.`,
    );
  }
  const labels = { block: labelCounts(samples, "block"), excerpt: labelCounts(samples, "excerpt") };
  return { weights, labels, sessions: marks.length, marks: marks.flat(), conditions: [] };
}

/** From the branch that Pi would resume, replayed in the static order, so that no model learns from its own choices. */
function samplesOf({ analysis, settings }: RunSession, agentDir: string): Sample[] {
  const branch = analysis.session.tree.branchThrough();
  const entries = analysis.session.load(branch);
  const labeller = new Labeller();
  const calls = replayBranch(analysis, branch, settings, { ranker: labeller.watch }, agentDir);
  for (const { evidence } of new Hindsight().follow(entries.flatMap(({ message }) => message ?? []))) {
    calls.next();
    labeller.follow(evidence);
  }
  return labeller.samples(feedbackIn(entries));
}
