import type { Settings } from "@plimsoll/core/config/schema";
import { type Exclusion, exclusionOf } from "@plimsoll/core/project/file-rules";
import type { OpenOptions } from "../storage/cache-database.ts";
import { DeclarationParser } from "./declarations.ts";
import { linesOfFile, stampOfFile } from "./project-file.ts";
import { type IndexedFile, ProjectIndex, pruneBeside } from "./project-index.ts";
import { listRepository } from "./repository.ts";

export interface RefreshJob {
  /** The project's real path. */
  root: string;
  database: string;
  limits: Pick<Settings["project"], "maxFiles" | "maxFileBytes" | "maxTotalBytes">;
}

export interface Survey {
  files: number;
  declarations: number;
  /** How many files were read in this pass. */
  read: number;
  leftOut: Partial<Record<Exclusion, number>>;
}

/** Work is stored this often, so that a pass that is cut short is not lost. */
const BATCH_MS = 200;

/** Brings a project's index up to date, reading only the files that have changed. It blocks its thread. */
export async function refreshIndex(job: RefreshJob, grammarFolder: string, options?: OpenOptions): Promise<Survey> {
  const { wanted, leftOut } = chooseFiles(job);
  const parser = new DeclarationParser(grammarFolder);
  const index = new ProjectIndex(job.database, options);
  try {
    pruneBeside(job.database, new Date());
    const known = index.stamps();
    const gone = [...known.keys()].filter((path) => !wanted.has(path));
    if (gone.length > 0) index.update([], gone);
    const changed = [...wanted].filter(([path, stamp]) => known.get(path) !== stamp);
    const batch: IndexedFile[] = [];
    let due = Date.now() + BATCH_MS;
    for (const [path, stamp] of changed) {
      const lines = linesOfFile(job.root, path);
      batch.push({ path, stamp, declarations: lines && (await parser.parse(path, lines)) });
      if (Date.now() < due) continue;
      index.update(batch.splice(0));
      due = Date.now() + BATCH_MS;
    }
    if (batch.length > 0) index.update(batch);
    const { files, declarations, notText } = index.counts();
    return {
      files,
      declarations,
      read: changed.length,
      leftOut: { ...leftOut, notText: notText + (leftOut.notText ?? 0) },
    };
  } finally {
    index.close();
  }
}

/** The stamps of the files to index, by path. Past a limit, tracked files come first. */
function chooseFiles({ root, limits }: RefreshJob): { wanted: Map<string, string>; leftOut: Survey["leftOut"] } {
  const wanted = new Map<string, string>();
  const leftOut: Survey["leftOut"] = {};
  let bytes = 0;
  const take = (path: string): Exclusion | undefined => {
    if (wanted.size >= limits.maxFiles) return "overLimit";
    const file = stampOfFile(root, path);
    if (!file) return "notText";
    if (file.bytes > limits.maxFileBytes) return "tooLarge";
    if (bytes + file.bytes > limits.maxTotalBytes) return "overLimit";
    bytes += file.bytes;
    wanted.set(path, file.stamp);
    return undefined;
  };
  for (const { path, isTracked } of listRepository(root)) {
    const exclusion = exclusionOf(path, isTracked) ?? take(path);
    if (exclusion) leftOut[exclusion] = (leftOut[exclusion] ?? 0) + 1;
  }
  return { wanted, leftOut };
}
