/** What the queries about one session return. Costs are in dollars and times in epoch milliseconds. */

import type { ContentKind, TokensByKind } from "@plimsoll/core/history/content-kind";
import type { Plan } from "@plimsoll/core/planner/plan";
import type { CacheMissCause } from "@plimsoll/core/usage/cache-miss";
import type { ProblemView } from "./library-views.ts";
import type { Trial } from "./replay-views.ts";

/** Where a figure comes from. */
export type Basis = "reported" | "estimated" | "simulated";

export interface BranchView {
  /** The branch's last entry. */
  leafId: string;
  /** The opening of the first request that only this branch has. */
  label: string;
  calls: number;
  updatedAt: number;
  /** Whether Pi would resume here. */
  active: boolean;
}

export type CallMark = "compaction" | "fold" | "switch" | "error" | "cacheMiss";

/** What the planner decided for a call. */
export interface PlanView {
  /** `journal` is exactly what was sent. `reconstructed` is the journal's plan over a history that has changed. */
  source: "journal" | "reconstructed" | "replay";
  /** The budget's limits, in tokens. */
  target: number;
  soft: number;
  hard: number;
  /** On the call that a fold was made for, its cause: "the cache was lost anyway". */
  foldedBecause: string | null;
  calibration: Plan["calibration"];
}

export interface CallPoint {
  /** The call's place among all the session's calls in file order, from 1. */
  number: number;
  /** The assistant message that ended the call. */
  entryId: string;
  time: number;
  model: string;
  /** The prompt's size: as reported, or estimated where the provider reported none. `byKind` adds up to it. */
  tokens: number;
  basis: Basis;
  byKind: TokensByKind;
  /** The prompt's size as predicted from earlier calls alone. */
  estimatedTokens: number;
  cacheReadTokens: number;
  /** Uncached tokens beyond `tokens`, which only the total of a record with a blanked input shows. */
  unlistedTokens?: number;
  outputTokens: number;
  cost: number;
  /** What happened since the previous call on the branch, or to this one. */
  marks: CallMark[];
  /** Without one, the call's items are reconstructed from the session file. */
  plan?: PlanView;
}

export interface ModelView {
  /** From today's catalogue, since a session does not record it. Null for a model that is in none. */
  contextWindow: number | null;
  /** The tokens that the runtime keeps free for the reply. */
  reserve: number;
}

export interface SessionView {
  key: string;
  id: string;
  path: string;
  cwd: string;
  title: string;
  synthetic: boolean;
  entries: number;
  /** Calls and spend over all branches, as in the list. */
  totalCalls: number;
  totalCost: number;
  problems: ProblemView[];
  /** A shell command that resumes the session in Pi. */
  resumeCommand: string;
  branches: BranchView[];
  /** The branch that `calls` follows. */
  leafId: string | null;
  calls: CallPoint[];
  /** The models that were called on the branch, in order of first use. */
  models: Record<string, ModelView>;
}

export interface ContextItem {
  /** Names the item within its session, and is the same on every call that holds it. */
  key: string;
  /** Null for what no entry holds, such as an unrecorded system prompt. */
  entryId: string | null;
  /** The largest of `byKind`. */
  kind: ContentKind;
  /** One line, such as `read src/cart.ts` or the opening of a message. */
  label: string;
  tokens: number;
  byKind: TokensByKind;
  status: "kept" | "shortened" | "leftOut";
  /** Why the item has that status, in a few words. */
  reason: string;
}

export interface ContextView {
  call: CallPoint;
  model: ModelView;
  /** The screen's answer, in a sentence or two. */
  headline: string;
  /** In request order. Their tokens add up to `call.tokens`. A failed reply is here, left out, with none. */
  items: ContextItem[];
  /** The branch's earlier messages that the request did not hold, with their size when last sent; the latest 2,000. */
  leftOut: ContextItem[];
  /** How many those are, even in an answer that was asked not to list them. */
  leftOutCount: number;
  /** Against the previous call on the branch; null on the first. */
  change: { previousCall: number; tokens: number; addedKeys: string[]; removed: ContextItem[] } | null;
  /** Cautions about this call, such as damage before it that makes Pi lose history on resume. */
  notices: string[];
  /** Set if this is a replayed call: what it was replayed under. */
  trial?: Trial;
}

/** One piece of a message, as it was sent. */
export type ItemPart =
  | { type: "text"; heading: string | null; text: string; omittedCharacters: number }
  | { type: "image"; dataUrl: string };

export type { CacheMissCause };

export interface CacheMissView {
  call: number;
  entryId: string;
  time: number;
  /** Tokens that an earlier call had cached and that were billed again. */
  tokens: number;
  /** What they cost above the price of reading them from the cache. */
  cost: number;
  cause: CacheMissCause;
  /** The cause in words, such as "Idle for 14 minutes; the cache lasts 5". */
  explanation: string;
}

export interface FindingView {
  title: string;
  detail: string;
  /** The call that shows it best, and the entries behind it. */
  call: number;
  entryIds: string[];
}

/** The spend on one branch. */
export interface CostView {
  headline: string;
  total: number;
  /** Adds up to `total`. `other` is summaries, tools' own calls and cache warming. */
  parts: { input: number; cacheRead: number; cacheWrite: number; output: number; other: number };
  promptTokens: number;
  cacheReadTokens: number;
  misses: CacheMissView[];
  findings: FindingView[];
}
