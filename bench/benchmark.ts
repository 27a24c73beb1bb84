/** What each file in `benchmarks/` is given and returns. It exports one `run`, and its name is the file's. */

import { sum } from "@plimsoll/core/usage/apportion";

export interface Workload {
  /** Recorded sessions: those named on the command line, else the bundled samples. */
  sessions: string[];
  /** Files of conversations with labelled evidence, in LoCoMo's format. There may be none. */
  conversations: string[];
  /** The `retrieval.embedding` settings of each model to measure. There may be none. */
  embeddings: Record<string, string>[];
  /** A new, empty folder, deleted afterwards. */
  scratch: string;
  /** A new agent directory with no index, whose `sessions` is the archive. */
  agentDir(): string;
}

export interface Row {
  work: string;
  /** Who was measured beside us in this run, and their figure. */
  peer: string;
  ours: string;
  target: string;
  /** Null where there is no target. */
  met: boolean | null;
}

export type Benchmark = (workload: Workload) => Promise<Row[]>;

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;
}

/** The mean of some shares. */
export const percent = (shares: number[]): string => `${((100 * sum(shares)) / shares.length).toFixed(1)}%`;
