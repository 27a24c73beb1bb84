/** Project knowledge over 5,000 real source files, taken from the installed packages. */

import { execFileSync } from "node:child_process";
import { cpSync, globSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { budgetFor } from "@plimsoll/core/budget/budget";
import { DEFAULT_SETTINGS } from "@plimsoll/core/config/schema";
import { sizeOf } from "@plimsoll/core/fold/fold";
import { Branch } from "@plimsoll/core/history/branch";
import { occasionOf } from "@plimsoll/core/planner/additions";
import { Forecaster } from "@plimsoll/core/planner/forecast";
import { AS_STORED } from "@plimsoll/core/planner/layout";
import { clearanceFor } from "@plimsoll/core/privacy/destination";
import { PrivacyFilter } from "@plimsoll/core/privacy/filter";
import { exclusionOf } from "@plimsoll/core/project/file-rules";
import { considerSnippets, framedSnippets } from "@plimsoll/core/project/snippets";
import { Workspace } from "@plimsoll/core/working-set/workspace";
import { secretScanner } from "@plimsoll/engine/privacy/secret-scanner";
import { ProjectIndex } from "@plimsoll/engine/project/project-index";
import { refreshIndex } from "@plimsoll/engine/project/refresh";
import { modelOf } from "@plimsoll/pi/extension/pi-adapter";
import { percentile, type Row, type Workload } from "../benchmark.ts";

const FILES = 5000;
const QUERIES = 300;
const TARGET_MS = 5;
const PACKAGES = join(import.meta.dirname, "../../node_modules");

export async function run({ scratch }: Workload): Promise<Row[]> {
  const root = join(realpathSync(scratch), "project");
  const paths = copySources(root);
  const limits = { ...DEFAULT_SETTINGS.project, maxTotalBytes: Number.POSITIVE_INFINITY };
  const job = { root, database: join(scratch, "index.db"), limits };
  const pass = async (): Promise<string> => {
    const start = performance.now();
    await refreshIndex(job, join(PACKAGES, "@vscode/tree-sitter-wasm/wasm"));
    return `${((performance.now() - start) / 1000).toFixed(1)} s`;
  };
  const [first, again] = [await pass(), await pass()];

  const index = new ProjectIndex(job.database);
  const { times, tokens } = query(index, root, paths, scratch);
  const { files, declarations } = index.counts();
  index.close();
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  const untargeted = { peer: "", target: "", met: null };
  return [
    {
      work: `A project query over ${files} files, with reading them and the privacy check`,
      peer: "DS4 publishes a mean of 12.3 ms",
      ours: `mean ${mean(times).toFixed(2)} ms, p95 ${percentile(times, 0.95).toFixed(2)} ms`,
      target: `mean under ${TARGET_MS} ms`,
      met: mean(times) < TARGET_MS,
    },
    {
      work: "Tokens added for a request that names code",
      ours: `mean ${Math.round(mean(tokens))}, most ${Math.max(...tokens)}; ${tokens.length} of ${times.length} requests got any`,
      ...untargeted,
    },
    { work: `Indexing them, ${declarations} declarations`, ours: `${first}; unchanged ${again}`, ...untargeted },
  ];
}

function copySources(root: string): string[] {
  const renamed = (path: string): string => path.replaceAll("\\", "/").replace(/\b(?:dist|node_modules)\//g, "lib/");
  const all = globSync("**/*.{ts,js,py,c,h,cpp,md}", { cwd: PACKAGES }).filter((path) => {
    const stats = statSync(join(PACKAGES, path));
    return stats.isFile() && stats.size <= DEFAULT_SETTINGS.project.maxFileBytes && !exclusionOf(renamed(path), false);
  });
  const chosen = spread(all.sort(), FILES);
  for (const path of chosen) cpSync(join(PACKAGES, path), join(root, renamed(path)));
  execFileSync("git", ["init"], { cwd: root, stdio: "ignore" });
  return chosen.map(renamed);
}

/** In turn, a request names a file, a line of one, and a symbol. */
function query(
  index: ProjectIndex,
  root: string,
  paths: string[],
  scratch: string,
): { times: number[]; tokens: number[] } {
  const settings = DEFAULT_SETTINGS;
  const model = modelOf(undefined);
  const occasion = occasionOf({
    workspace: new Workspace(new Branch(), root),
    layout: AS_STORED,
    requestTokens: 0,
    budget: budgetFor(model, settings),
    calibration: new Forecaster(() => undefined).calibration(model.key),
    settings,
  });
  const filter = new PrivacyFilter(secretScanner(scratch), { workingDirectory: root, home: scratch });
  const view = filter.apply({ messages: [] }, clearanceFor({ provider: "remote" }, settings).policy);
  const isPrivate = (_path: string, text: string): boolean => view.text(text) !== text;
  const open = (): ReturnType<ProjectIndex["source"]> => index.source(root, settings.project.maxFileBytes);
  const results = spread(paths, QUERIES).map((path, turn) => {
    const { name = path, line = 1 } = open().declarationsIn(path).at(-1) ?? {};
    const request = [`Tidy up ${path}.`, `It throws at ${path}:${line}.`, `Why does ${name}() fail?`][turn % 3] ?? "";
    const start = performance.now();
    const sections = framedSnippets(considerSnippets(occasion, request, { root, source: open(), isPrivate }));
    return { time: performance.now() - start, tokens: sizeOf(sections, occasion.count) };
  });
  return { times: results.map(({ time }) => time), tokens: results.flatMap(({ tokens }) => tokens || []) };
}

function spread<Item>(items: readonly Item[], count: number): Item[] {
  const slot = (index: number): number => Math.floor((index * count) / items.length);
  return items.filter((_, index) => slot(index) !== slot(index - 1));
}
