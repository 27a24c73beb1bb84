/** The root of `dist/project-indexer.js`: one pass over a project, in a process of its own. It prints its survey. */

import { join } from "node:path";
import { discardDamaged, explained, isCorruption, type OpenOptions } from "../storage/cache-database.ts";
import { type RefreshJob, refreshIndex, type Survey } from "./refresh.ts";

const job: RefreshJob = JSON.parse(process.argv[2] ?? "");
const notices: string[] = [];
const options: OpenOptions = { onReplaced: (notice) => notices.push(notice) };
const refresh = (): Promise<Survey> => refreshIndex(job, join(import.meta.dirname, "grammars"), options);

try {
  const survey = await refresh().catch((error: unknown) => {
    if (!isCorruption(error)) throw error;
    discardDamaged(job.database, error, options);
    return refresh();
  });
  console.log(JSON.stringify({ survey, notices }));
} catch (error) {
  console.error((explained(error, job.database) as Error).message);
  process.exitCode = 1;
}
