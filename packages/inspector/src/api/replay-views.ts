/** What a replay is asked, and what it returns. */

import type { Budget } from "@plimsoll/core/budget/budget";
import type { Settings } from "@plimsoll/core/config/schema";
import type { CallPoint, ModelView } from "./session-views.ts";

/** What to replay, and under what. */
export interface Trial {
  /** Any entry on the branch. The default is the one that Pi would resume. */
  leafId?: string;
  /** `provider/id`, to take every call in place of the recorded models. */
  model?: string;
  /** Each is `KEY=VALUE`, laid over the settings in force in the session's folder. */
  set?: string[];
  cacheNeverExpires?: boolean;
}

export interface JobProgress {
  done: number;
  total: number;
}

/** The input side of a branch's calls. Replies are the same in each case, and so are left out. */
export interface InputTotals {
  promptTokens: number;
  cacheReadTokens: number;
  peakTokens: number;
  /** In dollars. */
  cost: number;
}

export interface SimulatedTotals extends InputTotals {
  /** The cost in uncached input tokens. */
  weight: number;
}

export interface ReplayedPoint extends CallPoint {
  /** The prompt's size in the recording, and as simulated for Pi alone. */
  recordedTokens: number;
  stockTokens: number;
}

export interface ReplayView {
  /** The difference in cost, in a sentence. */
  headline: string;
  recorded: InputTotals;
  /** Pi alone and Pi with the planner, both simulated under `assumptions`. */
  stock: SimulatedTotals;
  planned: SimulatedTotals;
  folds: number;
  assumptions: string[];
  /** The planned calls. */
  calls: ReplayedPoint[];
  models: Record<string, ModelView>;
  /** The last call's; null on a branch with none. */
  budget: Budget | null;
  /** The `context` settings that were in force. */
  settings: Settings["context"];
}
