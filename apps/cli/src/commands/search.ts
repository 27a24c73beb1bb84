import { printable } from "@plimsoll/engine/text/printable";
import type { SearchHit } from "@plimsoll/inspector/api/library-views";
import { thisThread } from "@plimsoll/inspector/workers/this-thread";
import { commandLibrary, withListing } from "../command-library.ts";
import { resolveSession } from "../resolve-session.ts";
import { printResult } from "../terminal.ts";

interface SearchOptions {
  session?: string;
  limit: number;
  json?: boolean;
}

function describe(hits: SearchHit[]): string {
  if (hits.length === 0) return "Nothing matches.";
  const lines = hits.flatMap(({ sessionKey, sessionId, sessionTitle, entryId, role, snippet }, index) => {
    const heading = hits[index - 1]?.sessionKey === sessionKey ? [] : ["", `${sessionId}  ${sessionTitle}`];
    return [...heading, `  ${entryId}  ${role}: ${snippet}`];
  });
  return lines.slice(1).map(printable).join("\n");
}

export async function search(words: string[], { session, limit, json }: SearchOptions): Promise<void> {
  const library = commandLibrary();
  const only = session === undefined ? undefined : await resolveSession(session);
  if (only) library.open(only);
  const find = async (): Promise<SearchHit[]> => {
    await library.indexText({ only });
    const shelf = only ? { ...library.shelf, paths: [only] } : library.shelf;
    return thisThread.run("search", shelf, words.join(" "), limit);
  };
  printResult(await withListing(library, find, only), json, describe);
}
