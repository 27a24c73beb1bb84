/** The plan journal's records. None holds a word of the session, a pin or a memory; a project's snippets are there in full. */

import type { Budget } from "../budget/budget.ts";
import type { Fold, FoldCause, Section } from "../fold/fold.ts";
import type { Branch } from "../history/branch.ts";
import { once } from "../history/once.ts";
import { type Quote, quote, type Source, sourceOf } from "../history/quote.ts";
import type { Receipt } from "../privacy/provenance.ts";
import type { Account } from "./account.ts";
import type { Plan } from "./plan.ts";

/** Our own words, or the `[position, field, start, end]` of a quote. A pin or memory has an event's id for a position. */
type StoredPiece = string | [number | string, string, number, number];

/** One string of the pin or memory that an event stored. Undefined once it has been removed. */
export type StoredWords = (eventId: string, field: string) => string | undefined;

/** It is cut or padded to the length of the words that it stands for. */
const NO_WORDS = "[removed]";

/** Rendering it needs no planner, so any later version gives the same bytes. */
interface StoredSection extends Omit<Section, "rope"> {
  pieces: StoredPiece[];
}

interface LayoutRecord {
  /** The id of the layout that it makes. Being a checksum, it also shows whether the history still gives that text. */
  id: string;
  /** The id of the branch's last message at the time. */
  after: string;
}

export interface FoldRecord extends LayoutRecord, Omit<Fold, "before" | "after"> {
  type: "fold";
  notes: [StoredSection[], StoredSection[]];
}

export interface AdditionRecord extends LayoutRecord {
  type: "addition";
  /** The layout that it adds to. */
  to: string | null;
  sections: StoredSection[];
}

/** A call's manifest. With the layout that it names and the session, it gives the whole request. */
export interface CallRecord {
  type: "call";
  /** The id of the last message before the call, and the time of the reply. Together they name the call. */
  after: string;
  replyTime: number;
  mode: "managed" | "observer";
  model: string;
  layout: string | null;
  /** Set on the call that a fold was made for. */
  cause?: FoldCause;
  budget: Budget;
  estimatedTokens: number;
  /** Zero if the provider reported none. */
  reportedTokens: number;
  calibrationSamples: number;
  calibrationOrigin: Plan["calibration"]["origin"];
  /** A checksum of the request's measure, to notice that the history has changed since. */
  shape: string;
  /** What the next fold is expected to come to, without its latest step. */
  expectedFold: number;
  account: Account;
  /** Set if the history was filtered for this call. Its layout and its shape are then those of the filtered history. */
  privacy?: Receipt;
  /** The project's files that it held snippets of. Its reply inherits the level that a later rule gives them. */
  files?: string[];
}

export type JournalRecord = FoldRecord | AdditionRecord | CallRecord;

/** Successive folds share the sections of the user's words, and so do their records. */
const storerOf = once((branch: Branch) => once((section: Section) => storeSection(branch, section)));

export function storeSections(branch: Branch, sections: readonly Section[]): StoredSection[] {
  return sections.map(storerOf(branch));
}

function storeSection(branch: Branch, { rope, ...section }: Section): StoredSection {
  const pieces: StoredPiece[] = [];
  for (const piece of rope) {
    const last = pieces.at(-1);
    if (typeof piece !== "string") {
      const { id, field, isStored } = piece.source;
      pieces.push([isStored ? id : (branch.positionOf(id) ?? -1), field, piece.start, piece.end]);
    } else if (typeof last === "string") pieces[pieces.length - 1] = last + piece;
    else pieces.push(piece);
  }
  return { ...section, pieces };
}

export function loadSections(branch: Branch, sections: readonly StoredSection[], words?: StoredWords): Section[] {
  const sources = new Map<string, Source>();
  const load = (piece: StoredPiece): string | Quote => {
    if (typeof piece === "string") return piece;
    const [position, field, start, end] = piece;
    if (typeof position === "string") {
      const text = words?.(position, field) ?? "".padEnd(start) + NO_WORDS.padEnd(end - start);
      return quote({ id: position, field, text, isStored: true }, start, end);
    }
    const source = sources.get(`${position}:${field}`) ?? sourceOf(branch.at(position), field);
    sources.set(`${position}:${field}`, source);
    return quote(source, start, end);
  };
  return sections.map(({ pieces, ...section }) => ({ ...section, rope: pieces.map(load) }));
}
