import type { Likeness } from "@plimsoll/core/retrieval/fusion";
import { parseQuery, type Query } from "@plimsoll/core/retrieval/query";
import { TextIndex } from "@plimsoll/core/retrieval/text-index";
import { withheldEntries, withheldTest } from "../removal/withheld-entries.ts";
import { textsOrNull } from "./indexer.ts";
import type { EntryText, IndexedSession, SessionFormat } from "./records.ts";
import { anyWordExpression, matchExpressions } from "./search-text.ts";
import { type SessionIndex, sessionRowOf } from "./session-index.ts";
import { matchFinder, type Snippet, snippetOf } from "./snippet.ts";

export interface Hit extends Snippet {
  session: IndexedSession;
  entryId: string;
  role: string;
}

export interface SearchRequest {
  query: string;
  /** Where to look. Of equal hits, those in an earlier one come first. */
  sessions: readonly IndexedSession[];
  limit: number;
  /** For a search of one session: how close in meaning its entries are, by id. */
  likenesses?: ReadonlyMap<string, Likeness>;
}

interface Found extends EntryText {
  session: IndexedSession;
  entryId: string;
}

/** A larger session would take seconds to index in memory, so it is searched as many sessions are. */
export const MOST_BYTES_IN_MEMORY = 32 * 1024 * 1024;

/** Each candidate is read from its file, so only this many more than the limit are. */
const SPARE_CANDIDATES = 20;

/** A candidate is scored by this much of its text, on each side of its match. */
const SCORED_CHARACTERS = 300;

/** The first candidate, which is the strictest and newest, scores this much more than the last would. */
const HEAD_START = 0.5;

const LATER_PARTS = /^[A-Z]\w{2,}$/;

/** The best entries for a query. The order does not depend on the order in which files were indexed. */
export function searchEntries(index: SessionIndex, format: SessionFormat, request: SearchRequest): Hit[] {
  const query = parseQuery(request.query);
  const find = matchFinder(request.query, query);
  const [only, ...others] = request.sessions;
  if (!only || query.terms.size + query.literals.length === 0) return [];
  const hitOf = ({ text, ...found }: Found, at: number): Hit => ({ ...found, ...snippetOf(text, at, find) });
  if (others.length === 0 && only.state.size <= MOST_BYTES_IN_MEMORY) {
    const { limit, likenesses } = request;
    const likeness = likenesses && (({ entryId }: Found): Likeness | undefined => likenesses.get(entryId));
    const hits = wholeSession(index, format, only).search(query, { limit, completes: true, likeness });
    return hits.map(({ item, start, end }) => hitOf(item, start + find.best(item.text.slice(start, end))));
  }
  const indexed = query.terms.size > 0 ? candidates(index, format, request, query) : [];
  const entries = indexed.length > 0 ? indexed : unindexed(index, format, request, query);
  const pool = entries.map((found) => ({ found, at: find.best(found.text) }));
  return ordered(pool, query)
    .slice(0, request.limit)
    .map(({ found, at }) => hitOf(found, at));
}

function foundOf({ role, text }: EntryText, session: IndexedSession, entryId: string): Found {
  return { session, entryId, role, text: text.normalize() };
}

/** Someone who is typing searches one session many times. */
let last: { name: string; texts: TextIndex<Found> } | undefined;

function wholeSession(index: SessionIndex, format: SessionFormat, session: IndexedSession): TextIndex<Found> {
  const name = `${session.path}\n${session.state.stamp}\n${session.state.checksum}\n${withheldEntries(index.path).length}`;
  if (last?.name === name) return last.texts;
  const texts = new TextIndex<Found>({ neighbours: ({ role }) => role === "user" || role === "assistant" });
  const entries = entriesOf(index, format, session);
  for (const found of entries ?? []) texts.add(found, found.text);
  last = entries ? { name, texts } : undefined;
  return texts;
}

/** Undefined if the file has changed since it was listed. */
function entriesOf(index: SessionIndex, format: SessionFormat, session: IndexedSession): Found[] | undefined {
  const isWithheld = withheldTest(index.path);
  const places = [...index.places(session.row, 0)].filter((place) => !isWithheld(place));
  return textsOrNull(format, session.path, places)?.map((entry, at) => foundOf(entry, session, places[at]?.id ?? ""));
}

/**
 * FTS5 holds no symbols, and takes a camelCase name for one word: splitting names would make indexing half as slow
 * again. So for symbols, or a name's later parts, the first sessions are read, as many as would fit in memory.
 */
function unindexed(index: SessionIndex, format: SessionFormat, request: SearchRequest, query: Query): Found[] {
  const asked = request.query.trim();
  if (query.terms.size > 0 && !LATER_PARTS.test(asked)) return [];
  const holds = ({ text }: Found): boolean =>
    query.terms.size > 0 ? text.includes(asked) : query.literals.some(({ pattern }) => pattern.test(text));
  let found: Found[] = [];
  let room = MOST_BYTES_IN_MEMORY;
  for (const session of request.sessions) {
    if (found.length >= request.limit) break;
    if (session.state.size > room) continue;
    room -= session.state.size;
    found = found.concat(entriesOf(index, format, session)?.filter(holds).reverse() ?? []);
  }
  return found.slice(0, request.limit);
}

/** What FTS5 finds, by the strictest expression first, and then the newest. */
function candidates(index: SessionIndex, format: SessionFormat, request: SearchRequest, query: Query): Found[] {
  const most = request.limit + SPARE_CANDIDATES;
  const found = new Map<number, Found>();
  for (const [session, row] of matchingRows(index, request, query, most)) {
    const place = found.has(row) ? undefined : index.place(row);
    const entry = place && textsOrNull(format, session.path, [place])?.[0];
    if (place && entry) found.set(row, foundOf(entry, session, place.id));
    if (found.size >= most) break;
  }
  return [...found.values()];
}

function* matchingRows(
  index: SessionIndex,
  { query: text, sessions }: SearchRequest,
  query: Query,
  most: number,
): Generator<[IndexedSession, number]> {
  const first = sessions.reduce((least, { row }) => Math.min(least, row), Number.POSITIVE_INFINITY);
  const last = sessions.reduce((highest, { row }) => Math.max(highest, row), 0);
  function* inOrder(rows: number[]): Generator<[IndexedSession, number]> {
    const bySession = Map.groupBy(rows, sessionRowOf);
    for (const session of sessions) for (const row of bySession.get(session.row)?.reverse() ?? []) yield [session, row];
  }
  let count = 0;
  for (const expression of matchExpressions(text, query)) {
    for (const match of inOrder(index.matches(expression, first, last))) {
      count++;
      yield match;
    }
  }
  // Ranking in FTS5 reads every match, so it is the last resort.
  if (count === 0 && query.terms.size > 1)
    yield* inOrder(index.bestMatches(anyWordExpression(query), first, last, most));
}

/** By the retriever's score. What FTS5 found and that does not, such as a longer word, comes last. */
function ordered<Item extends { found: Found; at: number }>(pool: readonly Item[], query: Query): Item[] {
  const texts = new TextIndex<Item>({ neighbours: false });
  // A tie goes to the later document.
  for (const item of pool.toReversed()) {
    texts.add(item, item.found.text.slice(Math.max(0, item.at - SCORED_CHARACTERS), item.at + SCORED_CHARACTERS));
  }
  const boost = (item: Item): number => 1 + HEAD_START * (1 - pool.indexOf(item) / pool.length);
  const scored = texts.search(query, { limit: pool.length, completes: true, boost }).map(({ item }) => item);
  return [...new Set([...scored, ...pool])];
}
