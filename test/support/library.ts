// A library on a scratch agent directory, indexed on the test's own thread.
import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { closeIndex } from "@plimsoll/engine/index/shared-index";
import { Library } from "@plimsoll/inspector/library/library";
import { thisThread } from "@plimsoll/inspector/workers/this-thread";
import { onTestFinished } from "vitest";
import { scratchFolder } from "./session-files.ts";

export const WORKER_FILE = join(import.meta.dirname, "../../packages/inspector/src/workers/worker.ts");

export function scratchAgentDir() {
  const home = realpathSync.native(scratchFolder());
  const agentDir = join(home, ".pi", "agent");
  const folder = join(agentDir, "sessions", "--project--");
  mkdirSync(folder, { recursive: true });
  return { home, agentDir, pathOf: (name: string) => join(folder, `${name}.jsonl`) };
}

export function scratchLibrary(place = scratchAgentDir()) {
  const library = new Library({
    around: { env: {}, cwd: place.home, home: place.home },
    workerFile: WORKER_FILE,
    samplesDir: join(place.home, "samples"),
    reader: thisThread,
    indexer: thisThread,
    onProgress: () => {},
  });
  onTestFinished(() => closeIndex(library.database));

  async function shelf() {
    await library.list();
    await library.indexText();
    return library.shelf;
  }

  return {
    ...place,
    library,
    sessions: async () => thisThread.run("sessions", await shelf()),
    overview: async () => thisThread.run("overview", await shelf()),
    search: async (query: string, limit = 100) => thisThread.run("search", await shelf(), query, limit),
  };
}
