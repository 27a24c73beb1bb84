import type { Branch } from "../history/branch.ts";

/** Blocks of file text for a fold, or excerpts of history for a request. */
export const CONTEST_KINDS = ["block", "excerpt"] as const;

export type ContestKind = (typeof CONTEST_KINDS)[number];

/** One candidate, as a ranker sees it. */
export interface Entrant {
  /** In the order of its kind's `FEATURES`. A model is given nothing else. */
  features: number[];
  /** A higher tier comes first, whatever a model says. */
  tier: number;
  /** For labelling: what it would show, and the positions of the messages that showed that. */
  text(): string;
  sources(): number[];
}

/** A choice among candidates that privacy has already let through. Choices are lists of indexes into `entrants`. */
export interface Contest {
  kind: ContestKind;
  branch: Branch;
  /** Messages from here on are in the request as they are. */
  shownFrom: number;
  /** In the static order. */
  entrants: Entrant[];
  /** What the static order takes. */
  chosen: number[];
  /** What would be taken in another order. The budget is applied here, out of a ranker's reach. */
  take(order: readonly number[]): number[];
}

/** Gives a contest's `chosen`, or a result of its `take`. */
export type Ranker = (contest: Contest) => readonly number[];
