import type { Budget } from "../budget/budget.ts";
import type { FoldCause } from "../fold/fold.ts";
import type { Model } from "../models/model.ts";
import type { Layout } from "./layout.ts";

/** What the next call is to contain. `requestParts(branch, plan.layout, plan.length)` lists its messages. */
export interface Plan {
  /** In `observer` mode the runtime sends its own context, and the figures describe that. */
  mode: "managed" | "observer";
  model: Model;
  budget: Budget;
  /** How many of the branch's messages it covers. */
  length: number;
  layout: Layout;
  /** Set if the fold was made for this call. */
  cause?: FoldCause;
  estimatedTokens: number;
  /** The estimate for the whole history, unfolded. */
  wholeTokens: number;
  /** `cold` has learned from no call; `reused` started from what earlier sessions taught about this exact model. */
  calibration: { samples: number; origin: "cold" | "reused" | "learned" };
  /** The user's message cannot fit the window even alone. It is never cut, so the call must not be made. */
  tooLarge: boolean;
}
