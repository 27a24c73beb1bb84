/** What the queries over all sessions return. Costs are in dollars and times in epoch milliseconds. */

/** Damage found in a session file. */
export interface ProblemView {
  /** Counted from 1. */
  line: number;
  kind: string;
  /** The cause and its effect, in a sentence. */
  message: string;
}

export interface SessionRow {
  /** Names the session's file in queries and addresses. Unlike `id`, no two files share one. */
  key: string;
  /** The id in the session's header. */
  id: string;
  path: string;
  cwd: string;
  /** The name that the user gave it, else the opening of its first request. */
  title: string;
  startedAt: number;
  updatedAt: number;
  entries: number;
  calls: number;
  /** Those of `calls` that a fork copied from another listed session. Totals count them once. */
  copiedCalls: number;
  /** All the spend that the file records. */
  cost: number;
  /** The part of `cost` that a fork copied from another listed session. Totals count it once. */
  copiedCost: number;
  /** `provider/id`, in order of first use. */
  models: string[];
  peakTokens: number;
  /** Reported prompt sizes in file order, reduced to at most 32 points. */
  curve: number[];
  /** The session that this one was forked from, if it is listed. */
  parentKey: string | null;
  /** One of the bundled samples, made against a mock provider. */
  synthetic: boolean;
  problems: ProblemView[];
}

export interface Totals {
  sessions: number;
  calls: number;
  cost: number;
  promptTokens: number;
  cacheReadTokens: number;
  outputTokens: number;
}

export interface OverviewGroup extends Totals {
  /** A local `YYYY-MM-DD`, a project's `cwd`, or a model's `provider/id`. */
  name: string;
  /** The sessions behind the figures. */
  sessionKeys: string[];
}

export interface OverviewView {
  totals: Totals;
  byDay: OverviewGroup[];
  byProject: OverviewGroup[];
  byModel: OverviewGroup[];
}

export interface SearchHit {
  sessionKey: string;
  sessionId: string;
  sessionTitle: string;
  entryId: string;
  role: string;
  /** Plain text around the match. */
  snippet: string;
  /** `[start, end)` of each match within `snippet`. */
  matches: [number, number][];
}

export interface StatusView {
  /** Changes whenever what the queries over all sessions return may have changed. */
  revision: number;
  /** `listing` reads new files for the list; `text` builds the search index, while the list is usable. */
  indexing: { phase: "listing" | "text"; done: number; total: number } | null;
  /** The folders and files that sessions are read from. */
  sources: string[];
  /** The last fault in background work, in a sentence. */
  error: string | null;
}
