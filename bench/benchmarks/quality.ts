/** How long scoring takes: one session beside its bare replay, and then a whole archive, with and without its cache. */

import { basename, join } from "node:path";
import { DEFAULT_SETTINGS } from "@plimsoll/core/config/schema";
import { scoredCalls } from "@plimsoll/inspector/quality/branch-scores";
import { contendersIn } from "@plimsoll/inspector/quality/contenders";
import { analysisForScoring } from "@plimsoll/inspector/quality/session-score";
import { replayBranch } from "@plimsoll/inspector/replay/branch-replay";
import type { SessionAnalysis } from "@plimsoll/inspector/session/session-analysis";
import { loadCatalogue } from "@plimsoll/pi/catalogue/catalogue";
import { listSessionFiles } from "@plimsoll/pi/locations";
import { percentile, type Row, type Workload } from "../benchmark.ts";
import { CLI, describeTiming, timeNode } from "../timed-process.ts";

const RUNS = 7;
const TARGET_MS_PER_ENTRY = 0.5;
/** In a shorter session the fixed costs would hide the rate. */
const FEWEST_ENTRIES = 200;

export async function run(workload: Workload): Promise<Row[]> {
  return [...(await sessionRows(workload)), ...archiveRows(workload.agentDir())];
}

/** Each run reads the file afresh. Times are of this thread's CPU, which a busy machine disturbs less. */
async function sessionRows({ sessions, scratch }: Workload): Promise<Row[]> {
  const catalogue = await loadCatalogue(scratch);
  const contenders = contendersIn(scratch, undefined, [{ kind: "recorded" }, { kind: "replay" }]);
  return sessions.flatMap((path) => {
    const open = (): SessionAnalysis => analysisForScoring(path, catalogue, scratch);
    const entries = open().session.tree.nodes.length;
    if (entries < FEWEST_ENTRIES) return [];
    const scored = timesOf(() => scoredCalls(open(), contenders, scratch));
    const replayed = timesOf(() => {
      const analysis = open();
      return replayBranch(analysis, analysis.session.tree.branchThrough(), DEFAULT_SETTINGS, {}, scratch);
    });
    return {
      work: `Read, replay and score ${basename(path)}, ${entries} entries`,
      peer: `Without scoring: ${percentile(replayed, 0.5)} ms`,
      ours: `${percentile(scored, 0.5)} ms; the first run ${scored[0]} ms`,
      target: `${Math.round(entries * TARGET_MS_PER_ENTRY)} ms`,
      met: percentile(scored, 0.5) <= entries * TARGET_MS_PER_ENTRY,
    };
  });
}

function timesOf(start: () => Iterable<unknown>): number[] {
  return Array.from({ length: RUNS }, () => {
    const before = process.threadCpuUsage();
    for (const _ of start());
    const { user, system } = process.threadCpuUsage(before);
    return Math.round((user + system) / 1000);
  });
}

/** Of the whole command, Node's start and the listing included. */
function archiveRows(agentDir: string): Row[] {
  const sessions = listSessionFiles([join(agentDir, "sessions")]).length;
  const cold = timeNode([CLI, "report", "--json"], agentDir);
  const warm = timeNode([CLI, "report", "--json"], agentDir);
  if (warm.stdout !== cold.stdout) throw new Error("The report from the cache differs from the first.");
  return [
    {
      work: `Score ${sessions} sessions, no cache`,
      peer: "",
      ours: describeTiming(cold),
      target: "120 s, 500 MB",
      met: cold.seconds < 120 && cold.peakMegabytes < 500,
    },
    { work: "The same, nothing changed", peer: "", ours: describeTiming(warm), target: "2 s", met: warm.seconds < 2 },
  ];
}
