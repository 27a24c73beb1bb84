import type { Likeness } from "@plimsoll/core/retrieval/fusion";
import { isSemantic } from "@plimsoll/core/semantic/profile";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import { inWords, printable } from "@plimsoll/engine/text/printable";
import type { SearchHit } from "@plimsoll/inspector/api/library-views";
import { thisThread } from "@plimsoll/inspector/workers/this-thread";
import { agentDir } from "@plimsoll/pi/locations";
import { addSession, commandLibrary, withListing } from "../command-library.ts";
import { printResult, showProgress } from "../terminal.ts";

interface SearchOptions {
  session?: string;
  limit: number;
  json?: boolean;
}

function describe(hits: SearchHit[]): string {
  if (hits.length === 0) return "Nothing matches.";
  const lines = hits.flatMap(({ sessionKey, sessionId, sessionTitle, entryId, role, snippet }, index) => {
    const heading = hits[index - 1]?.sessionKey === sessionKey ? [] : ["", `${sessionId}  ${sessionTitle}`];
    return [...heading, `  ${entryId}  ${inWords(role)}: ${snippet}`];
  });
  return lines.slice(1).map(printable).join("\n");
}

async function likenessesIn(path: string, query: string): Promise<Map<string, Likeness> | undefined> {
  const options = { agentDir: agentDir(), env: process.env };
  if (!isSemantic(new SettingsFiles(options.agentDir, undefined).current().settings)) return undefined;
  const { entryLikenesses } = await import("@plimsoll/inspector/semantic/semantic-search");
  return entryLikenesses(path, query, {
    ...options,
    onDownload: (done) => showProgress(`Downloading the model: ${(done / 1e6).toFixed(1)} MB`),
    onIndexed: (done, total) => showProgress(`Indexing by meaning: ${done} of ${total} messages`),
    onFault(notice): void {
      showProgress(null);
      console.error(printable(notice));
    },
  }).finally(() => showProgress(null));
}

export async function search(words: string[], { session, limit, json }: SearchOptions): Promise<void> {
  const library = commandLibrary();
  const only = session === undefined ? undefined : await addSession(library, session);
  const likenesses = only ? await likenessesIn(only, words.join(" ")) : undefined;
  const find = async (): Promise<SearchHit[]> => {
    await library.indexText({ only });
    const shelf = only ? { ...library.shelf, paths: [only] } : library.shelf;
    return thisThread.run("search", shelf, words.join(" "), limit, likenesses);
  };
  printResult(await withListing(library, find, only), json, describe);
}
