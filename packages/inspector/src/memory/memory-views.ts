/** What the Memory screen and `plimsoll memory` are told, and what they may ask for. */

import type { Content, FACT_TYPES, Kind, Party, Source, State } from "@plimsoll/core/memory/record";
import type { Habit } from "@plimsoll/core/persona/growth";

export const LISTED_KINDS = ["pin", "fact", "agreement", "trait"] as const;

export type ListedKind = (typeof LISTED_KINDS)[number];
export type FactType = (typeof FACT_TYPES)[number];

/** A record's state or, for a trait that the user has not revoked, its stage. */
export type Standing = State | Habit["stage"];

export interface SessionName {
  /** Null if its file is not listed. */
  key: string | null;
  id: string;
  title: string;
}

export interface MemoryRow {
  /** The record's id. Where forks have come to differ about a record, each version adds `@` and a session's id. */
  key: string;
  id: string;
  kind: Kind;
  state: Standing;
  text: string;
  /** Where it applies, in a few words. */
  where: string;
  revisions: number;
  changedAt: number;
}

export interface MemoryFilter {
  kind?: ListedKind;
  /** The default is those in force, and those that are yet to be. */
  show?: "all";
  /** Words that must all be somewhere in the record or its history. */
  query?: string;
}

export interface MemoryStatus {
  answer: string;
  counts: Record<ListedKind, { current: number; ended: number }>;
  removed: number;
  /** How many sessions hold events of their own. */
  sessions: number;
  journals: string[];
  notices: string[];
}

export interface MemoryView extends MemoryStatus {
  /** Last changed first, each with the opening of its text. */
  rows: MemoryRow[];
}

export interface SourceView extends Source {
  session: SessionName | null;
}

export interface RecordView extends Omit<MemoryRow, "revisions"> {
  content: Content;
  reason: string | null;
  supersededBy: string | null;
  acceptedBy: Party[];
  project: string | null;
  /** The sessions that it applies in or, for a project's record, that hold it. */
  sessions: SessionName[];
  /** Newest first. */
  history: { number: number; at: number; text: string; sources: SourceView[] }[];
  /** What a trait rests on, and what speaks against it. */
  evidence: { id: string; against: boolean; text: string; choice: string; at: number; sources: SourceView[] }[];
  /** Why it does not reach the model although it is in force. */
  unsent: string | null;
  /** The changes that suit its kind and state. */
  actions: Action[];
}

export type Action = "correct" | "unpin" | "expire" | "cancel" | "accept" | "restore";

export interface Addition {
  kind: "pin" | "fact";
  text: string;
  type?: FactType;
}

export type Edit =
  /** `of` is a row's key. `revision` is the one that the user saw. If there is a later one, nothing changes. */
  { op: "correct"; of: string; text: string; revision?: number } | { op: Exclude<Action, "correct">; of: string };

export interface Removal {
  applied: boolean;
  records: { id: string; kind: Kind; text: string; revisions: number }[];
  /** Rewritten without the records. */
  journals: string[];
  /** Deleted. The cache is made again without the words. */
  cached: string[];
  /** Plan journals that have the words, also deleted. Their sessions' calls are then shown as reconstructed. */
  plans: string[];
  /** Pi's files that have the words. They are never written. */
  sessions: (SessionName & { path: string; entryId: string | null })[];
  /** Other records, and files in our folder that are not ours, that have the words and stay. */
  otherRecords: { id: string; text: string }[];
  otherFiles: string[];
}

/** The id of the record that was changed, or why none was. */
export type Outcome = { id: string } | { refusal: string };
