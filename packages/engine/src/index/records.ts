/** What the index is told about a session, in terms of no particular runtime. */

import type { IsWithheld } from "../removal/withheld-entries.ts";
import type { FileState } from "./file-state.ts";
import type { Spend } from "./spend.ts";

/** Times are in epoch milliseconds, and models are `provider/id`. */
export interface SessionSummary {
  id: string;
  cwd: string;
  /** The name that the user gave it, or empty. */
  name: string;
  /** The opening of its first request, or empty. */
  opening: string;
  startedAt: number;
  updatedAt: number;
  calls: number;
  cost: number;
  /** The models of its calls, in order of first use. */
  models: string[];
  /** What `Spend.model` indexes. */
  spendModels: string[];
  peakTokens: number;
  curve: number[];
  /** The file that it was forked from. */
  parentPath: string | null;
  problems: { line: number; kind: string; message: string }[];
}

/** Where an entry's bytes are in its session's file. */
export interface EntryPlace {
  id: string;
  offset: number;
  length: number;
}

/** A session as read so far. */
export interface Listing {
  summary: SessionSummary;
  spend: Spend[];
  /** Whatever the format needs to go on reading. */
  cursor: string;
}

export interface EntryText {
  role: string;
  text: string;
}

/** How a runtime's session files are read. Each function throws if the file cannot be. */
export interface SessionFormat {
  /** Reads on from `before`, or from the start. `added` holds only the entries that are new. No title comes from a withheld entry. */
  list(path: string, before: Listing | null, isWithheld?: IsWithheld): { listing: Listing; added: EntryPlace[] };
  /** For a file that has only grown: whether what was read of it still stands. */
  canResume(path: string, before: Listing): boolean;
  /** The searchable text of each entry; null for one that is no longer there. */
  textsAt(path: string, places: readonly EntryPlace[]): (EntryText | null)[];
}

export interface IndexedSession {
  /** The session's number in the index. It changes when the file is rewritten. */
  row: number;
  path: string;
  state: FileState;
  entries: number;
  /** How many of the first entries are in the full-text index. */
  searchableEntries: number;
  summary: SessionSummary;
}
