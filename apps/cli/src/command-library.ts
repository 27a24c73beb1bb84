import { isCorruption } from "@plimsoll/engine/storage/cache-database";
import { Library } from "@plimsoll/inspector/library/library";
import { holdsSession } from "@plimsoll/inspector/report/destination";
import { thisThread } from "@plimsoll/inspector/workers/this-thread";
import { processSurroundings } from "@plimsoll/pi/locations";
import { installation } from "./installation.ts";
import { resolveSession } from "./resolve-session.ts";
import { showProgress } from "./terminal.ts";

/** A library for one command. It has read nothing yet. */
export function commandLibrary(): Library {
  return new Library({
    ...installation,
    around: processSurroundings(),
    reader: thisThread,
    indexer: thisThread,
    onProgress: ({ phase, done, total }) =>
      showProgress(`${phase === "listing" ? "Reading" : "Indexing the text of"} sessions: ${done} of ${total}`),
  });
}

/** Adds the session that a command's argument names, wherever it is, and returns its path. */
export async function addSession(library: Library, name: string): Promise<string> {
  const path = await resolveSession(name);
  if (!holdsSession(path)) throw new Error(`${path} is not a Pi session in UTF-8 JSON Lines.`);
  library.open(path);
  return path;
}

/** Runs `use` once the list is level with the disk. An index that proves corrupt is deleted, so it is run again. */
export async function withListing<Result>(
  library: Library,
  use: () => Promise<Result>,
  only?: string,
): Promise<Result> {
  const attempt = (): Promise<Result> => library.list(only).then(use);
  try {
    return await attempt().catch((error: unknown) => (isCorruption(error) ? attempt() : Promise.reject(error)));
  } finally {
    showProgress(null);
    await thisThread.run("closeIndex", library.database);
  }
}
