import { textsOrNull } from "./indexer.ts";
import type { IndexedSession, SessionFormat } from "./records.ts";
import { matchExpressions, type Snippet, snippetOf } from "./search-text.ts";
import { type SessionIndex, sessionRowOf } from "./session-index.ts";

export interface Hit extends Snippet {
  session: IndexedSession;
  entryId: string;
  role: string;
}

export interface SearchRequest {
  query: string;
  /** Where to look, in the order that hits should come. */
  sessions: readonly IndexedSession[];
  limit: number;
}

/**
 * Entries that hold the query as a phrase, then those that hold all its parts. Within each, hits follow the order of
 * the sessions and are newest first in a session, so they do not depend on the order in which files were indexed.
 */
export function searchEntries(index: SessionIndex, format: SessionFormat, request: SearchRequest): Hit[] {
  const hits = new Map<number, Hit>();
  for (const [session, row] of matchingRows(index, request)) {
    const place = hits.has(row) ? undefined : index.place(row);
    const entry = place && textsOrNull(format, session.path, [place])?.[0];
    if (!place || !entry) continue;
    hits.set(row, { session, entryId: place.id, role: entry.role, ...snippetOf(entry.text, request.query) });
    if (hits.size >= request.limit) break;
  }
  return [...hits.values()];
}

function* matchingRows(index: SessionIndex, { query, sessions }: SearchRequest): Generator<[IndexedSession, number]> {
  if (sessions.length === 0) return;
  const first = sessions.reduce((least, { row }) => Math.min(least, row), Number.POSITIVE_INFINITY);
  const last = sessions.reduce((most, { row }) => Math.max(most, row), 0);
  for (const expression of matchExpressions(query)) {
    const bySession = Map.groupBy(index.matches(expression, first, last), sessionRowOf);
    for (const session of sessions) {
      for (const row of bySession.get(session.row)?.reverse() ?? []) yield [session, row];
    }
  }
}
