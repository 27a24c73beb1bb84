import { statSync } from "node:fs";
import type { Settings } from "@plimsoll/core/config/schema";
import type { Likeness } from "@plimsoll/core/retrieval/fusion";
import type { Likenesses } from "@plimsoll/core/semantic/history-vectors";
import { isSemantic, lexicalNotice } from "@plimsoll/core/semantic/profile";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import { MOST_BYTES_IN_MEMORY } from "@plimsoll/engine/index/search";
import { type EmbeddingsOptions, openEmbeddings } from "@plimsoll/engine/semantic/embeddings";
import { readHeader } from "@plimsoll/pi/session/read-session";
import { OpenSession, type OpenSessions } from "../session/open-session.ts";
import { heldLikenesses } from "./held-semantics.ts";
import { RecordedSemantics } from "./recorded-semantics.ts";
import type { Shortfall } from "./semantic-status.ts";

export interface SemanticSearchOptions extends EmbeddingsOptions {
  /** In messages. */
  onIndexed?(done: number, total: number): void;
  onFault(notice: string): void;
}

const TOO_LARGE = `This session is over ${MOST_BYTES_IN_MEMORY / 2 ** 20} MB.`;

function isTooLarge(path: string): boolean {
  return statSync(path).size > MOST_BYTES_IN_MEMORY;
}

/** How like a query each entry of a session is, by its id. Undefined if semantic retrieval is off, or has failed. */
export async function entryLikenesses(
  path: string,
  query: string,
  options: SemanticSearchOptions,
): Promise<Map<string, Likeness> | undefined> {
  const { agentDir } = options;
  const settings = semanticSettings(path, agentDir);
  if (!settings) return undefined;
  try {
    if (isTooLarge(path)) throw new Error(TOO_LARGE);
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

/** The same for someone who is typing, and will not wait for long. */
export async function typedLikenesses(
  path: string,
  query: string,
  { agentDir, env }: EmbeddingsOptions,
  sessions: OpenSessions,
): Promise<Shortfall & { likenesses?: Map<string, Likeness> }> {
  const settings = semanticSettings(path, agentDir);
  if (!settings) return {};
  if (isTooLarge(path)) return { notice: lexicalNotice(new Error(TOO_LARGE)) };
  const subject = { session: sessions.open(path), agentDir, settings };
  const { likenesses, ...shortfall } = await heldLikenesses({ subject, query, env });
  return { likenesses: likenesses && byEntry(likenesses), ...shortfall };
}

/** Undefined if semantic retrieval is off. */
function semanticSettings(path: string, agentDir: string): Settings | undefined {
  const { settings } = new SettingsFiles(agentDir, readHeader(path)?.cwd || undefined).current();
  return isSemantic(settings) ? settings : undefined;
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
