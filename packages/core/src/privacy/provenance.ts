/** What the filter needs to know of a session beyond its messages. None of it holds a word of them. */

import type { AssistantMessage, Message } from "../history/message.ts";
import type { Policy } from "./destination.ts";
import type { Needle } from "./echoes.ts";
import type { Level } from "./levels.ts";
import type { Folders } from "./path-rules.ts";

/** How a call was filtered. A call that has none was sent its history as it is. */
export interface Receipt {
  policy: Policy;
  /** A checksum of what filtering changed. Empty if it changed no text. */
  changes: string;
  /** The level of what the request held besides its history, such as another extension's message. */
  held?: Level;
}

/** Stored in the session itself, so that it follows a fork. */
export type PrivacyNote =
  | { kind: "released"; ids: string[] }
  /** A summary's writer was given only `allowed`, of which `held` was the highest. */
  | { kind: "summary"; id: string; allowed: Level[]; held: Level };

export interface SessionFacts extends Folders {
  /** `after` is the id of the message before the reply, system messages aside. */
  receiptOf?(reply: AssistantMessage, after: string): Receipt | undefined;
  /** The project's files that the reply's request held snippets of. */
  filesShownTo?(reply: AssistantMessage, after: string): readonly string[] | undefined;
  /** The branch that a branch summary was written from. */
  summarised?(summaryId: string): readonly Message[];
}

export interface Provenance {
  released: Set<string>;
  summaries: Map<string, Extract<PrivacyNote, { kind: "summary" }>>;
  /** By branch summary: what its branch was found to hold. Branches may hold each other's summaries many times over. */
  visited: Map<string, { levels: Set<Level>; needles: Needle[] }>;
}

export function provenanceOf(notes: readonly PrivacyNote[]): Provenance {
  return {
    visited: new Map(),
    released: new Set(notes.flatMap((note) => (note.kind === "released" ? note.ids : []))),
    summaries: new Map(notes.flatMap((note) => (note.kind === "summary" ? [[note.id, note]] : []))),
  };
}
