import { type Quote, quote, type Rope } from "../history/quote.ts";
import { WITHHELD_TEXT } from "../privacy/levels.ts";
import { PLACEHOLDER } from "../privacy/secrets.ts";
import type { Revision } from "./record.ts";
import type { MemoryState } from "./reducer.ts";

/** A revision's strings, by the names that a plan journal has for them: `text`, `detail`, `situation`, or a source's number. */
export function wordsOf({ content, sources }: Revision, field: string): string | undefined {
  if (field === "text") return content.text;
  if (field === "situation") return content.kind === "trait" ? content.situation : undefined;
  if (field === "detail") return content.kind === "fact" ? content.detail : undefined;
  return sources[Number(field)]?.quote;
}

const revisions = new WeakMap<MemoryState, Map<string, Revision>>();

export function storedWordsIn(state: MemoryState, eventId: string, field: string): string | undefined {
  const known =
    revisions.get(state) ??
    new Map([...state.records.values()].flatMap((record) => record.revisions.map((each) => [each.eventId, each])));
  revisions.set(state, known);
  const revision = known.get(eventId);
  return revision && wordsOf(revision, field);
}

const STAND_IN = new RegExp(`(${PLACEHOLDER.source}|${WITHHELD_TEXT.source})`);

/** The filtered form of a revision's string, as quotes of it around what privacy put in. A journal can hold that. */
export function quoteFiltered(revision: Revision, field: string, filtered: string): Rope {
  const source = { id: revision.eventId, field, text: wordsOf(revision, field) ?? "", isStored: true as const };
  let from = 0;
  return filtered.split(STAND_IN).flatMap((piece, index): (string | Quote)[] => {
    if (index % 2 === 1) return [piece];
    const start = source.text.indexOf(piece, from);
    if (piece === "" || start < 0) return [];
    from = start + piece.length;
    return [quote(source, start, from)];
  });
}
