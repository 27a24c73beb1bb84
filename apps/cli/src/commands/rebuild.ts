import { rmSync } from "node:fs";
import { sum } from "@plimsoll/core/usage/apportion";
import { counted } from "@plimsoll/core/usage/figures";
import { deleteIndex } from "@plimsoll/engine/index/shared-index";
import { projectIndexFolder } from "@plimsoll/engine/project/project-index";
import { scoreCachePath } from "@plimsoll/engine/quality/score-cache";
import { deleteCacheDatabase } from "@plimsoll/engine/storage/cache-database";
import { printable } from "@plimsoll/engine/text/printable";
import { timelinesFolder } from "@plimsoll/inspector/library/saved-timelines";
import { thisThread } from "@plimsoll/inspector/workers/this-thread";
import { agentDir } from "@plimsoll/pi/locations";
import { commandLibrary, withListing } from "../command-library.ts";
import { printResult } from "../terminal.ts";

export async function rebuild({ json }: { json?: boolean }): Promise<void> {
  const library = commandLibrary();
  deleteIndex(library.database);
  deleteCacheDatabase(scoreCachePath(agentDir()));
  for (const folder of [timelinesFolder(library.database), projectIndexFolder(agentDir())]) {
    rmSync(folder, { recursive: true, force: true });
  }
  const rows = await withListing(library, async () => {
    await library.indexText();
    return thisThread.run("sessions", library.shelf);
  });
  const entries = sum(rows.map((row) => row.entries));
  printResult({ path: library.database, sessions: rows.length, entries }, json, ({ path, sessions }) =>
    printable(`Indexed ${counted(entries, "entry", "entries")} of ${counted(sessions, "session")} in ${path}.`),
  );
}
