import { type Rope, textOfRope } from "../history/quote.ts";
import type { State } from "../memory/record.ts";
import type { Level } from "../privacy/levels.ts";
import type { CountTokens } from "./excerpt.ts";

export type FoldCause =
  /** The request would pass the soft limit. */
  | "budget"
  /** Resending what a fold removes has cost as much as the fold does. */
  | "cost"
  /** The cache is lost anyway. */
  | "cacheLost"
  | "images"
  | "compaction"
  /** The history changed under the last fold, or calls were made without it. */
  | "historyChanged"
  /** Text that was added may no longer be sent. */
  | "revoked"
  | "requested";

export type SectionKind =
  | "frame"
  | "userWords"
  | "lastAnswer"
  | "conclusion"
  | "summary"
  | "note"
  | "steps"
  | "files"
  | "openErrors"
  | "workingSet"
  /** An excerpt of an oversized tool result. */
  | "artifact"
  /** A message of the latest step, quoted because it cannot be sent as it is. */
  | "lastStep"
  /** Lines of a project's file that a new request names. */
  | "snippet"
  /** An excerpt of a folded message that a new request seems to need. */
  | "retrieved"
  | "pin"
  /** A stable trait of the persona. */
  | "habit"
  /** A stored fact or agreement. */
  | "memory";

/** The pin or memory that a section shows, as it stood when the section was made. */
export interface ShownRecord {
  id: string;
  /** The event of its latest revision. */
  eventId: string;
  state: State;
  /** The highest level of what is shown. */
  level: Level;
  /** The model asked for it, so it may show the past, or no words at all. */
  isLookup?: true;
}

/** One item of a fold's text. */
export interface Section {
  kind: SectionKind;
  rope: Rope;
  /** The position of the message that it stands for, if it stands for one. */
  at?: number;
  shortened?: boolean;
  /** How many of that message's images, counted from its last, are sent after the text. */
  images?: number;
  /** For a snippet: its file, from the project's folder. */
  file?: string;
  record?: ShownRecord;
  /** Why it is there, where its kind does not say enough. */
  reason?: string;
}

/**
 * Older context in a smaller form. The request is: the system messages as one, `before`, the user's current message
 * if it is older than the tail, `after`, the tail without its thinking, and then all that follows as it is stored.
 */
export interface Fold {
  cause: FoldCause;
  /** The branch's length, and its number of system messages, when it was folded. */
  length: number;
  systemLength: number;
  tailFrom: number;
  /** The position of the user's message that stands between the two notes, or -1. */
  requestAt: number;
  before: Section[];
  after: Section[];
}

/**
 * Text that joins a request between folds, and then stays. It follows the tool result at `at`, or comes before any
 * other message there. On the call that a fold was made for, it joins that fold's text.
 */
export interface Addition {
  at: number;
  sections: Section[];
}

/** The messages before position `end`, but for one that is sent in another way. */
export interface Stretch {
  end: number;
  except: number;
}

export function frame(text: string): Section {
  return { kind: "frame", rope: [text] };
}

export function textOfSections(sections: readonly Section[]): string {
  return sections.map(({ rope }) => textOfRope(rope)).join("\n\n");
}

export function sizeOf(sections: readonly Section[], count: CountTokens): number {
  return sections.length === 0 ? 0 : count(`${textOfSections(sections)}\n\n`);
}
