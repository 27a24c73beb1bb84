import type { FoldCause } from "../fold/fold.ts";
import { fitsImages, freshFrom } from "../fold/tail.ts";
import type { Branch } from "../history/branch.ts";
import { tokensOf } from "../tokens/calibration.ts";
import type { Account, Charge } from "./account.ts";
import type { Folder, FoldLimits } from "./folder.ts";
import type { Layout } from "./layout.ts";
import { foldPays } from "./timing.ts";

export interface Question {
  branch: Branch;
  folder: Folder;
  limits: FoldLimits;
  layout: Layout;
  /** A reason to fold that does not depend on size. */
  demand: FoldCause | undefined;
  /** The next call if nothing is folded. */
  call: Charge;
  account: Account;
  minFoldTokens: number;
  /** What a fold is expected to come to without its latest step, so that most calls need not build one to see. */
  expectedFold: number;
}

export interface Decision {
  /** The new fold, if there is to be one: its size, and how much of that is cached. */
  fold?: { layout: Layout; tokens: number; cached: number };
  expectedFold: number;
}

/** A fold that was built because it seemed to pay is used unless it misses by more than this factor. */
const SLACK = 1.5;

/** Between the soft and the hard limit, a fold must free at least this share of the request. */
const LEAST_FREED = 0.1;

/** Decides whether the next call starts with a new fold. */
export function decide(question: Question): Decision {
  const { branch, folder, limits, layout, call, account, expectedFold } = question;
  const { soft, hard } = limits.budget;
  const demand = question.demand ?? demandOf(question);
  if (!demand && call.tokens < Math.min(soft, question.minFoldTokens)) return { expectedFold };

  const tokensFrom = (at: number): number => tokensOf(branch.measure(at), limits.calibration);
  const fresh = tokensFrom(freshFrom(branch));
  // The first fold adds the recall tools, and the tools come first in a provider's cache.
  const cached = layout.fold ? Math.min(call.cached, folder.fixedTokens(limits)) : 0;
  const tryFold = (cause: FoldCause, accepts: (tokens: number) => boolean): Decision => {
    const fold = { ...folder.fold(cause, limits), cached };
    return { fold: accepts(fold.tokens) ? fold : undefined, expectedFold: Math.max(0, fold.tokens - fresh) };
  };
  if (demand) return tryFold(demand, () => true);
  if (call.tokens > hard) return tryFold("budget", (tokens) => tokens < call.tokens);
  if (call.tokens > soft) return tryFold("budget", (tokens) => tokens <= call.tokens * (1 - LEAST_FREED));

  const sizes: number[] = [];
  const from = layout.fold?.length ?? 0;
  for (let at = from; at < branch.length; at++) {
    if (branch.at(at).role === "assistant") sizes.push(call.tokens - tokensFrom(at));
  }
  const situation = { call, cachedThroughFold: cached, sizes, account };
  if (!foldPays(situation, expectedFold + fresh)) return { expectedFold };
  return tryFold(call.cached === 0 ? "cacheLost" : "cost", (tokens) => foldPays(situation, tokens, SLACK));
}

function demandOf({ branch, layout, limits }: Question): FoldCause | undefined {
  const from = layout.fold?.length ?? 0;
  if (branch.compactionAt >= from) return "compaction";
  // The user's own message is sent whatever it holds, so only images that came after the fold can call for another.
  if (branch.imageAt < from) return undefined;
  const held = [...layout.prefix.map(({ message }) => message), ...branch.messages.slice(from)];
  return fitsImages(held, limits.images) ? undefined : "images";
}
