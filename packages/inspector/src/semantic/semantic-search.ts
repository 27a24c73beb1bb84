import { statSync } from "node:fs";
import type { Likeness } from "@plimsoll/core/retrieval/fusion";
import type { Likenesses } from "@plimsoll/core/semantic/history-vectors";
import { isSemantic, lexicalNotice } from "@plimsoll/core/semantic/profile";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import { MOST_BYTES_IN_MEMORY } from "@plimsoll/engine/index/search";
import { type EmbeddingsOptions, openEmbeddings } from "@plimsoll/engine/semantic/embeddings";
import { readHeader } from "@plimsoll/pi/session/read-session";
import { OpenSession } from "../session/open-session.ts";
import { RecordedSemantics } from "./recorded-semantics.ts";

export interface SemanticSearchOptions extends EmbeddingsOptions {
  /** In messages. */
  onIndexed?(done: number, total: number): void;
  onFault(notice: string): void;
}

/** How like a query each entry of a session is, by its id. Undefined if semantic retrieval is off, or has failed. */
export async function entryLikenesses(
  path: string,
  query: string,
  options: SemanticSearchOptions,
): Promise<Map<string, Likeness> | undefined> {
  const { agentDir } = options;
  const { settings } = new SettingsFiles(agentDir, readHeader(path)?.cwd || undefined).current();
  if (!isSemantic(settings)) return undefined;
  try {
    if (statSync(path).size > MOST_BYTES_IN_MEMORY)
      throw new Error(`This session is over ${MOST_BYTES_IN_MEMORY / 2 ** 20} MB.`);
    const semantics = new RecordedSemantics({ session: new OpenSession(path), agentDir, settings });
    const embeddings = await openEmbeddings(semantics.profile.source, options);
    try {
      for await (const done of semantics.index(embeddings)) options.onIndexed?.(done, semantics.messages.length);
      return byEntry(await semantics.compare(embeddings, query));
    } finally {
      embeddings.close();
    }
  } catch (error) {
    options.onFault(lexicalNotice(error));
    return undefined;
  }
}

/** An entry is as close as its closest text. */
export function byEntry(likenesses: Likenesses): Map<string, Likeness> {
  return new Map(
    [...likenesses].map(([id, fields]) => [
      id,
      [...fields.values()].reduce((a, b) => (b.similarity > a.similarity ? b : a)),
    ]),
  );
}
