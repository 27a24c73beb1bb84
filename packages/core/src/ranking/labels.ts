import type { Evidence } from "../quality/hindsight.ts";
import { holds } from "../quality/word-index.ts";
import type { Contest, ContestKind } from "./contest.ts";
import type { Sample } from "./training.ts";

/** What the user said of a message, and how many calls the branch had by then. */
export interface Feedback {
  entryId: string;
  useful: boolean;
  calls: number;
}

/** A candidate is useful if one of this many calls used it. Folds come about as often. */
const HORIZON = 20;

/** A line or a name that more candidates hold is no reason to take any one of them. */
const MOST_HOLDERS = 2;

interface Round {
  call: number;
  /** Whether a message was behind the fold. */
  isFolded(id: string): boolean;
  /** Their text is let go at the horizon. */
  entrants: { text: string; sourceIds: string[]; sample: Sample }[];
}

/** Labels the candidates of one replayed branch, with what its later replies used. */
export class Labeller {
  readonly #pending = new Map<ContestKind, Round>();
  readonly #rounds: Round[] = [];
  #calls = 0;

  /** A ranker that keeps the static order. A fold may be tried several times for one call, and the last try counts. */
  readonly watch = ({ kind, branch, shownFrom, entrants, chosen }: Contest): readonly number[] => {
    this.#pending.set(kind, {
      call: this.#calls,
      isFolded: (id) => (branch.positionOf(id) ?? shownFrom) < shownFrom,
      entrants: entrants.map(({ features, text, sources }) => ({
        text: text(),
        sourceIds: sources().map((at) => branch.at(at).id),
        sample: { kind, features, useful: false, stated: false },
      })),
    });
    return chosen;
  };

  /** Takes the evidence of each call in turn, after that call was planned. */
  follow(evidence: readonly Evidence[]): void {
    this.#rounds.push(...this.#pending.values());
    this.#pending.clear();
    const clues = evidence.flatMap((each) => (each.kind === "reread" ? [] : each.clues));
    for (const { call, isFolded, entrants } of this.#rounds) {
      if (call + HORIZON === this.#calls) for (const entrant of entrants) entrant.text = "";
      if (call + HORIZON <= this.#calls) continue;
      // What a message newer than the fold holds, the fold did not need to.
      for (const clue of clues.filter(({ source }) => isFolded(source.id))) {
        const holders = entrants.filter(({ text }) => holds(text, clue.text));
        if (holders.length <= MOST_HOLDERS) for (const { sample } of holders) sample.useful = true;
      }
    }
    this.#calls++;
  }

  /** Feedback overrules hindsight, in the round nearest to it in which its message was a candidate. */
  samples(feedback: readonly Feedback[]): Sample[] {
    for (const { entryId, useful, calls } of feedback) {
      const nearest = this.#rounds
        .toSorted((a, b) => Math.abs(a.call - calls) - Math.abs(b.call - calls))
        .map(({ entrants }) => entrants.filter(({ sourceIds }) => sourceIds.includes(entryId)))
        .find(({ length }) => length > 0);
      for (const { sample } of nearest ?? []) Object.assign(sample, { useful, stated: true });
    }
    return this.#rounds.flatMap(({ entrants }) => entrants.map(({ sample }) => sample));
  }
}
