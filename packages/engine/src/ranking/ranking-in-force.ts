import type { Settings } from "@plimsoll/core/config/schema";
import type { ContestKind, Ranker } from "@plimsoll/core/ranking/contest";
import { failedNames } from "@plimsoll/core/ranking/gate";
import { learnedChoice, type Weights } from "@plimsoll/core/ranking/model";
import { stampOf } from "../index/file-state.ts";
import { modelPath, readModel } from "./model-file.ts";

type Mode = Settings["ranking"]["mode"];

/** `notice` says why a mode that is on has no model. */
export interface Standing {
  weights?: Weights;
  notice?: string;
}

/** Of the candidates that the static order took, how many the learned one took too, and how many others. */
export interface Comparison {
  choices: number;
  differing: number;
  static: number;
  shared: number;
  others: number;
}

/** `shadow` tries the newest model, and `active` uses only one that was promoted. `off` reads nothing. */
export function standingOf(agentDir: string, mode: Mode): Standing {
  if (mode === "off") return {};
  const without = (cause: string, command: string): Standing => ({
    notice: `Ranking is ${mode}, but the static order stands: ${cause}. Run \`plimsoll ranking ${command}\`.`,
  });
  const file = readModel(agentDir, mode === "shadow" ? "trained" : "promoted");
  if (file.state === "unusable") return without(file.cause, "train");
  if (file.state === "missing") {
    return mode === "active" && readModel(agentDir, "trained").state === "sound"
      ? without("no model has been promoted", "promote")
      : without("no model has been trained", "train");
  }
  const { weights, conditions } = file.model;
  const hasPassed = conditions.length > 0 && failedNames(conditions).length === 0;
  return mode === "shadow" || hasPassed ? { weights } : without("the model has not passed its trial", "promote");
}

/** Differs whenever plans under these settings could, for a cache of them to be keyed by. */
export function rankingStamp(agentDir: string, { ranking }: Settings): string | undefined {
  return ranking.mode === "active" ? stampOf(modelPath(agentDir, "promoted"))?.stamp : undefined;
}

/** The ranker that the settings and the model files call for, kept level with both. */
export class RankingInForce {
  /** Since this was made. Nothing of it is stored. */
  readonly comparisons = new Map<ContestKind, Comparison>();
  readonly #agentDir: string;
  readonly #onNotice: (notice: string) => void;
  #held: Standing & { stamp?: string } = {};

  constructor(agentDir: string, onNotice: (notice: string) => void = () => {}) {
    [this.#agentDir, this.#onNotice] = [agentDir, onNotice];
  }

  ranker(mode: Mode): Ranker | undefined {
    if (mode === "off") return undefined;
    const stamp = `${mode} ${stampOf(modelPath(this.#agentDir, mode === "shadow" ? "trained" : "promoted"))?.stamp}`;
    if (stamp !== this.#held.stamp) {
      this.#held = { ...standingOf(this.#agentDir, mode), stamp };
      this.comparisons.clear();
      if (this.#held.notice) this.#onNotice(this.#held.notice);
    }
    const { weights } = this.#held;
    if (!weights) return undefined;
    return (contest) => {
      const learned = learnedChoice(weights, contest);
      if (contest.chosen.length > 0) this.#compare(contest.kind, contest.chosen, learned);
      return mode === "active" ? learned : contest.chosen;
    };
  }

  #compare(kind: ContestKind, chosen: readonly number[], learned: readonly number[]): void {
    const total = this.comparisons.get(kind) ?? { choices: 0, differing: 0, static: 0, shared: 0, others: 0 };
    const shared = learned.filter((at) => chosen.includes(at)).length;
    total.choices++;
    total.differing += Number(shared < Math.max(chosen.length, learned.length));
    total.static += chosen.length;
    total.shared += shared;
    total.others += learned.length - shared;
    this.comparisons.set(kind, total);
  }
}
