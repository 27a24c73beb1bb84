import type { Shares } from "../budget/budget.ts";
import type { CountTokens } from "../fold/excerpt.ts";
import { PASTE_CHARACTERS, userWords } from "../fold/user-words.ts";
import { type Branch, isSent } from "../history/branch.ts";
import { textOf } from "../history/message.ts";
import { cutOf } from "./earlier-summary.ts";

/** Why the engine would ask for a compaction itself. */
export type Need =
  /** The runtime copies all its messages before each call, folded or not. */
  | "slow"
  /** A fold can no longer keep all that the user typed, and no summary covers what it shortens. */
  | "outgrown";

export interface Growth {
  branch: Branch;
  shares: Shares;
  count: CountTokens;
  tokensIn(from: number, to: number): number;
  maxActiveMessages: number;
  /** The cut of an attempt that left no compaction. The next one needs as much growth as if it had. */
  triedAt: number;
}

/** As much as Pi keeps by default. */
const KEPT_TOKENS = 20_000;

/** A compaction costs its calls and a fold, so it must stand for several times as much. */
const LEAST_NEW_TOKENS = 100_000;

/** Where a compaction of the engine's own cuts: before a recent message that is not a tool's result. */
export function idleCut({ branch, tokensIn }: Pick<Growth, "branch" | "tokensIn">): number {
  const floor = cutOf(branch, branch.compactionAt);
  for (let at = branch.length - 1; at > floor; at--) {
    const message = branch.at(at);
    if (message.role !== "toolResult" && isSent(message) && tokensIn(at, branch.length) >= KEPT_TOKENS) return at;
  }
  return floor;
}

/** Both needs are measured from the last cut, so meeting one ends it. */
export function needOf(growth: Growth): Need | undefined {
  const { branch, shares, count, tokensIn, maxActiveMessages, triedAt } = growth;
  const [since, cut] = [Math.max(cutOf(branch, branch.compactionAt), triedAt), idleCut(growth)];
  if (cut - since >= maxActiveMessages) return "slow";
  if (cut <= since || tokensIn(since, cut) < LEAST_NEW_TOKENS) return undefined;
  const sections = userWords(branch, { end: branch.length, except: -1 }, shares.userText, count);
  const whole = new Set(sections.filter(({ shortened }) => !shortened).map(({ at }) => at));
  const isCut = (at: number): boolean =>
    branch.at(at).role === "user" && !whole.has(at) && textOf(branch.at(at)).length <= PASTE_CHARACTERS;
  for (let at = since; at < cut; at++) if (isCut(at)) return "outgrown";
  return undefined;
}
