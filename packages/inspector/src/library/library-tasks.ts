import { indexText, listFiles } from "@plimsoll/engine/index/indexer";
import { type SearchRequest, searchEntries } from "@plimsoll/engine/index/search";
import { closeIndex, withIndex } from "@plimsoll/engine/index/shared-index";
import type { Surroundings } from "@plimsoll/pi/locations";
import { piFormat } from "@plimsoll/pi/session/pi-format";
import { titleOf } from "@plimsoll/pi/session/title";
import type { OverviewView, SearchHit, SessionRow } from "../api/library-views.ts";
import { type Shelf, sessionKey, sessionsOn } from "./listed-session.ts";
import { overviewOf } from "./overview.ts";
import { type Scan, scan } from "./scan.ts";
import { sessionRows } from "./session-rows.ts";

function search(shelf: Shelf, query: string, limit: number, likenesses?: SearchRequest["likenesses"]): SearchHit[] {
  const hits = withIndex(shelf.database, (index) =>
    searchEntries(index, piFormat, { query, limit, likenesses, sessions: sessionsOn(index, shelf) }),
  );
  return hits.map(({ session, ...hit }) => ({
    sessionKey: sessionKey(session.path),
    sessionId: session.summary.id,
    sessionTitle: titleOf(session.path, session.summary),
    ...hit,
  }));
}

/** The work on the index. Arguments and results are plain data, so that each task can run on any thread. */
export const libraryTasks = {
  scan: (database: string, around: Surroundings, opened: string[]): Scan =>
    withIndex(database, (index) => scan(index, around, opened)),
  listFiles: (database: string, paths: string[]): void =>
    withIndex(database, (index) => listFiles(index, piFormat, paths)),
  indexText: (database: string, paths: string[]): string[] =>
    withIndex(database, (index) => indexText(index, piFormat, paths)),
  closeIndex,
  sessions: (shelf: Shelf): SessionRow[] => withIndex(shelf.database, (index) => sessionRows(index, shelf)),
  overview: (shelf: Shelf): OverviewView => withIndex(shelf.database, (index) => overviewOf(index, shelf)),
  search,
};
