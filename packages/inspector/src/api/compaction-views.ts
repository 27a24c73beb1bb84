/** What the queries about compactions return. */

import type { SummaryNode } from "@plimsoll/core/compaction/graph";
import type { Survival } from "@plimsoll/core/compaction/survival";
import type { ContentKind } from "@plimsoll/core/history/content-kind";
import type { Basis } from "./session-views.ts";

export interface CompactionRow {
  entryId: string;
  time: number;
  /** The first call that held its summary, which is where the timeline marks it. */
  nextCall: number | null;
}

export interface PromptSize {
  tokens: number;
  basis: Basis;
  /** The call of that size on the timeline, if there was one. */
  call: number | null;
}

export interface ReplacedEntry {
  entryId: string;
  kind: ContentKind;
  label: string;
  tokens: number;
}

/** Lost text that came back. Its tokens are the part of each result that had been in context before. */
export interface RefetchView {
  /** A file's path, or the call where the text cannot be placed in one. */
  subject: string;
  tokens: number;
  fetches: { entryId: string; call: number; tokens: number }[];
}

export interface CompactionView extends Omit<Survival, "refetchesIn"> {
  entryId: string;
  headline: string;
  /** Who wrote the summary, such as "Pi" or "Plimsoll, without a model". */
  author: string;
  /** The summary, in pieces that are each short enough to render as Markdown. */
  passages: string[];
  before: PromptSize;
  after: PromptSize;
  /** What the summariser's calls cost, where that was recorded, and what the cache miss after it did. */
  cost: { summary: number | null; cache: number };
  replaced: ReplacedEntry[];
  /** The root first, and each node before its children. */
  nodes: SummaryNode[];
  /** Values that the summary quotes and that stand nowhere in the history before it. */
  unsourced: string[];
  /** Up to the next compaction; the largest first. */
  refetched: RefetchView[];
  notices: string[];
}
