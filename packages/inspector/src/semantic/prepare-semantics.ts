import { isDeepStrictEqual } from "node:util";
import { type EmbeddingSource, isSemantic } from "@plimsoll/core/semantic/profile";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import { type EmbeddingsOptions, openEmbeddings } from "@plimsoll/engine/semantic/embeddings";
import { OpenSession } from "../session/open-session.ts";
import { RecordedSemantics } from "./recorded-semantics.ts";
import { CELL } from "./semantic-status.ts";

export interface Preparation extends Omit<EmbeddingsOptions, "onDownload"> {
  source: EmbeddingSource;
  paths: string[];
  /** Over shared memory, since this thread is too busy to answer. */
  cells: Float64Array;
}

/** Gets the model ready and fills the cache for some sessions. Returns how many that was. */
export async function prepareSemantics({ source, paths, cells, agentDir, env }: Preparation): Promise<number> {
  const onDownload = (done: number, total: number): void => cells.set([done, total], CELL.downloaded);
  const embeddings = await openEmbeddings(source, { agentDir, env, onDownload });
  cells[CELL.isOpen] = 1;
  let sessions = 0;
  try {
    for (const [index, path] of paths.entries()) {
      const opened = openFor(source, path, agentDir);
      for await (const _ of opened?.semantics.index(embeddings) ?? []) if (!opened?.isCurrent()) break;
      sessions += opened?.isCurrent() ? 1 : 0;
      cells[CELL.indexed] = index + 1;
    }
  } finally {
    embeddings.close();
  }
  return sessions;
}

/** Undefined for a session that is gone, or whose project's rules keep it from this source. */
function openFor(
  source: EmbeddingSource,
  path: string,
  agentDir: string,
): { semantics: RecordedSemantics; isCurrent(): boolean } | undefined {
  try {
    const session = new OpenSession(path);
    const files = new SettingsFiles(agentDir, session.read.header?.cwd || undefined);
    const { settings } = files.current();
    const semantics = new RecordedSemantics({ session, agentDir, settings });
    const { profile } = semantics;
    const isWanted = isSemantic(settings) && !profile.isRemote && isDeepStrictEqual(profile.source, source);
    return isWanted ? { semantics, isCurrent: () => isDeepStrictEqual(files.current().settings, settings) } : undefined;
  } catch {
    return undefined;
  }
}
