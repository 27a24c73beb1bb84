import { checksum } from "@plimsoll/core/planner/checksum";
import { figuresOf } from "@plimsoll/core/quality/metrics";
import { addTally, emptyTally } from "@plimsoll/core/quality/tally";
import type { Contest, Ranker } from "@plimsoll/core/ranking/contest";
import type { Evaluation } from "@plimsoll/core/ranking/gate";
import { learnedChoice, type Weights } from "@plimsoll/core/ranking/model";
import { secretScanner } from "@plimsoll/engine/privacy/secret-scanner";
import type { StoredModel } from "@plimsoll/engine/ranking/model-file";
import { recordedClearance } from "../managed/recorded-filter.ts";
import { type Contender, scoredCalls } from "../quality/branch-scores.ts";
import { type RankingRun, type RunSession, sessionsOf } from "./ranking-run.ts";

/** One replay in the learned order, and what it chose. */
class Attempt {
  readonly milliseconds: number[] = [];
  /** A checksum of every choice so far. */
  choices = "";
  /** The text that it took and the static order did not, since this was last emptied. */
  readonly added: string[] = [];
  readonly ranker: Ranker;

  constructor(weights: Weights) {
    this.ranker = (contest: Contest) => {
      const start = performance.now();
      const choice = learnedChoice(weights, contest);
      if (contest.entrants.length > 0) this.milliseconds.push(performance.now() - start);
      this.choices = checksum([this.choices, choice.join()]);
      for (const at of choice) if (!contest.chosen.includes(at)) this.added.push(contest.entrants[at]?.text() ?? "");
      return choice;
    };
  }
}

/** Replays each held-out session in the static order, and twice in the learned one. */
export function evaluateModel({ weights, marks }: StoredModel, run: RankingRun): Evaluation & { sessions: number } {
  const { agentDir, catalogue, named } = run;
  const [trainedOn, scanner] = [new Set(marks), secretScanner(agentDir)];
  const [first, second] = [new Attempt(weights), new Attempt(weights)];
  const tallies = [emptyTally(), emptyTally()] as const;
  const [notApart, folders] = [[] as string[], new Set<string>()];
  let [sessions, addedSecrets] = [0, 0];

  const isApart = ({ analysis, marks: own }: RunSession): boolean => {
    const shares = own.some((mark) => trainedOn.has(mark));
    if (shares && named) notApart.push(analysis.session.path);
    return !shares;
  };
  for (const { analysis, settings } of sessionsOf(run, isApart)) {
    const rankers: Ranker[] = [({ chosen }) => chosen, first.ranker, second.ranker];
    const contenders = rankers.map((ranker): Contender => ({ kind: "replay", settings, ranker }));
    const ranked = first.milliseconds.length;
    for (const { labels, scores } of scoredCalls(analysis, contenders, agentDir)) {
      for (const [side, total] of tallies.entries()) addTally(total, scores[side]?.tally ?? emptyTally());
      const added = first.added.splice(0);
      second.added.length = 0;
      if (added.length > 0 && recordedClearance(labels.reply.model, catalogue, settings).policy.redactSecrets) {
        addedSecrets += added.flatMap((text) => scanner.find(text)).length;
      }
    }
    sessions++;
    if (first.milliseconds.length > ranked) folders.add(analysis.session.read.header?.cwd ?? "");
  }

  // The quicker of the two runs, so that a busy machine does not fail a model.
  const times = first.milliseconds.map((time, at) => Math.min(time, second.milliseconds[at] ?? time));
  return {
    sessions,
    static: figuresOf(tallies[0]),
    learned: figuresOf(tallies[1]),
    notApart,
    projects: projectsAmong([...folders]),
    addedSecrets,
    latencyMs: times.sort((a, b) => a - b)[Math.ceil(times.length * 0.95) - 1] ?? null,
    repeatable: first.choices === second.choices,
  };
}

/** A folder inside another is the same project. */
function projectsAmong(folders: readonly string[]): number {
  const isInside = (folder: string, other: string): boolean =>
    folder.startsWith(other) && /^[/\\]/.test(folder.slice(other.length));
  return folders.filter((folder) => !folders.some((other) => other !== "" && isInside(folder, other))).length;
}
