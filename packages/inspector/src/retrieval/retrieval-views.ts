import type { ContentKind } from "@plimsoll/core/history/content-kind";
import type { Signals } from "@plimsoll/core/retrieval/candidate";
import type { Verdict } from "@plimsoll/core/retrieval/retrieved-history";
import type { Shortfall } from "../semantic/semantic-status.ts";

export interface CandidateView {
  /** Unique in its ranking, and the same in every ranking of one call. */
  document: number;
  entryId: string;
  /** Its handle and source. */
  heading: string;
  kind: ContentKind;
  excerpt: string;
  /** `[start, end)` of the query's words within `excerpt`. */
  matches: [number, number][];
  score: number;
  signals: Signals;
  verdict: Verdict;
  reason: string;
  /** Estimated, with its heading. */
  tokens: number;
  /** The call's plan did bring this message back, for the user's own request. */
  wasRetrieved: boolean;
}

export interface RankingView {
  name: string;
  /** The best first. */
  candidates: CandidateView[];
}

export interface RetrievalView extends Shortfall {
  call: number;
  headline: string;
  /** The user's message that the call was answering. It is the query unless another was given. */
  request: string;
  /** What the query was read as. */
  words: string[];
  literals: string[];
  /** `recorded` if the extension planned this call; otherwise the plan is a replay's. */
  plan: "recorded" | "simulated";
  /** Shown side by side. The last is the one that the headline is about. */
  rankings: RankingView[];
}
