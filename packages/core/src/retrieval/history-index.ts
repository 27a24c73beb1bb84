import { type Branch, handleOf } from "../history/branch.ts";
import { once } from "../history/once.ts";
import { quote, type Rope, type Source, sourceOf } from "../history/quote.ts";
import { headingRopeAt, isRecallable } from "../recall/originals.ts";
import { isRecallTool } from "../recall/tools.ts";
import type { Candidate } from "./candidate.ts";
import type { Query } from "./query.ts";
import { type SearchOptions, TextIndex } from "./text-index.ts";

/** One text of a branch. A call's arguments stand at its result's position, as that handle is the one that reads them. */
export interface HistoryDocument {
  at: number;
  kind: "user" | "assistant" | "arguments" | "result" | "note";
  source: Source;
}

/** The newest text scores this much more than the oldest would. */
const RECENCY = 0.3;

/** What a model was sent on one branch, to search. It reads only the messages that are new since it was last used. */
export class HistoryIndex {
  /** Talk leans on what was said around it. A tool's text stands alone. */
  readonly texts = new TextIndex<HistoryDocument>({
    neighbours: ({ kind }) => kind === "user" || kind === "assistant",
  });
  readonly #branch: Branch;
  #read = 0;

  constructor(branch: Branch) {
    this.#branch = branch;
  }

  /** Indexes whole messages, until about so many characters are read. Returns whether that was all of them. */
  catchUp(characters = Number.POSITIVE_INFINITY): boolean {
    for (let left = characters; left > 0 && this.#read < this.#branch.length; this.#read++) {
      for (const document of documentsAt(this.#branch, this.#read)) {
        this.texts.add(document, document.source.text);
        left -= document.source.text.length;
      }
    }
    return this.#read === this.#branch.length;
  }

  search(query: Query, options: SearchOptions<HistoryDocument>): Candidate<HistoryDocument>[] {
    this.catchUp();
    const { length } = this.#branch;
    const boost = (item: HistoryDocument): number => (1 + (RECENCY * item.at) / length) * (options.boost?.(item) ?? 1);
    return this.texts.search(query, { ...options, boost, mostBoost: options.boost ? undefined : 1 + RECENCY });
  }
}

/** The planner and the recall tool share one index of a branch. */
export const historyIndexOf: (branch: Branch) => HistoryIndex = once((branch) => new HistoryIndex(branch));

/** A document's handle and source. */
export function headingOf(branch: Branch, { at, kind }: HistoryDocument): Rope {
  const exchange = kind === "arguments" && branch.exchangeAt(at);
  if (!exchange) return headingRopeAt(branch, at);
  return [`${handleOf(at)} You called `, quote(sourceOf(exchange.reply, `${exchange.block}#name`)), " with"];
}

/** What a recall tool returned only repeats the history. */
export function documentsAt(branch: Branch, at: number): HistoryDocument[] {
  const message = branch.at(at);
  if (message.role === "system" || !isRecallable(branch, at)) return [];
  if (message.role === "toolResult" && isRecallTool(message.toolName)) return [];
  const exchange = branch.exchangeAt(at);
  const documents: HistoryDocument[] = [
    ...(exchange
      ? [{ at, kind: "arguments" as const, source: sourceOf(exchange.reply, `${exchange.block}#values`) }]
      : []),
    { at, kind: message.role === "toolResult" ? "result" : message.role, source: sourceOf(message) },
  ];
  return documents.filter(({ source }) => source.text !== "");
}
