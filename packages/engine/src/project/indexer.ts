/** The root of `dist/project-indexer.js`: one pass over a project, in a process of its own. It prints its survey. */

import { join } from "node:path";
import { deleteCacheDatabase, isCorruption } from "../storage/cache-database.ts";
import { type RefreshJob, refreshIndex, type Survey } from "./refresh.ts";

const job: RefreshJob = JSON.parse(process.argv[2] ?? "");
const refresh = (): Promise<Survey> => refreshIndex(job, join(import.meta.dirname, "grammars"));

try {
  const survey = await refresh().catch((error: unknown) => {
    if (!isCorruption(error)) throw error;
    deleteCacheDatabase(job.database);
    return refresh();
  });
  console.log(JSON.stringify(survey));
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
