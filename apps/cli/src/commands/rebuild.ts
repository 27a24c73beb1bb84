import { rmSync } from "node:fs";
import { counted } from "@plimsoll/core/usage/figures";
import { deleteIndex } from "@plimsoll/engine/index/shared-index";
import { printable } from "@plimsoll/engine/text/printable";
import { timelinesFolder } from "@plimsoll/inspector/library/saved-timelines";
import { thisThread } from "@plimsoll/inspector/workers/this-thread";
import { commandLibrary, withListing } from "../command-library.ts";
import { printResult } from "../terminal.ts";

export async function rebuild({ json }: { json?: boolean }): Promise<void> {
  const library = commandLibrary();
  deleteIndex(library.database);
  rmSync(timelinesFolder(library.database), { recursive: true, force: true });
  const rows = await withListing(library, async () => {
    await library.indexText();
    return thisThread.run("sessions", library.shelf);
  });
  const entries = rows.reduce((sum, row) => sum + row.entries, 0);
  printResult({ path: library.database, sessions: rows.length, entries }, json, ({ path, sessions }) =>
    printable(`Indexed ${counted(entries, "entry", "entries")} of ${counted(sessions, "session")} in ${path}.`),
  );
}
