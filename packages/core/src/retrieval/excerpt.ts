import { boundary } from "../fold/excerpt.ts";
import type { Query } from "./query.ts";
import { runsWith } from "./terms.ts";

/** Matches this close together count as one place. */
const NEAR = 200;
const MOST_MATCHES = 200;

/** What follows a match usually says more than what comes before it. */
const SHARE_BEFORE = 0.3;

/** Where in `[start, end)` a text matches best: at its longest literal, or where most of the terms come together. */
function bestOffset(text: string, { start, end }: { start: number; end: number }, query: Query): number {
  const passage = text.slice(start, end);
  for (const { pattern } of query.literals.toSorted((a, b) => b.text.length - a.text.length)) {
    const at = passage.search(pattern);
    if (at >= 0) return start + at;
  }
  return start + densestPlace(passage, (term) => query.terms.has(term)).at;
}

/** Where most of some terms come closest together, and those that do. */
export function densestPlace(text: string, wanted: (term: string) => boolean): { at: number; terms: string[] } {
  const matches: { at: number; terms: string[] }[] = [];
  for (const [at, , terms] of runsWith(text, wanted)) if (matches.push({ at, terms }) === MOST_MATCHES) break;
  let best = { at: 0, terms: [] as string[], span: 0 };
  for (const [index, { at }] of matches.entries()) {
    const near = new Set<string>();
    for (let next = index, match = matches[next]; match && match.at < at + NEAR; match = matches[++next]) {
      for (const term of match.terms) near.add(term);
      const span = match.at - at;
      if ((near.size - best.terms.length || best.span - span) > 0) best = { at, terms: [...near], span };
    }
  }
  return best;
}

/** About so many characters around a passage's best match, as `[start, end)`. Lines are whole unless very long. */
export function excerptOf(
  text: string,
  passage: { start: number; end: number; isByMeaning?: boolean },
  query: Query,
  characters: number,
): [start: number, end: number] {
  if (text.length <= characters) return [0, text.length];
  if (passage.isByMeaning) return [passage.start, passage.end];
  const offset = bestOffset(text, passage, query);
  const from = Math.max(0, offset - Math.floor(characters * SHARE_BEFORE));
  const to = from + characters;
  const [firstFeed, lastFeed] = [text.indexOf("\n", from), text.lastIndexOf("\n", to)];
  return [
    from > 0 && firstFeed >= 0 && firstFeed < offset ? firstFeed + 1 : boundary(text, from),
    to >= text.length ? text.length : lastFeed > offset ? lastFeed : boundary(text, to),
  ];
}
