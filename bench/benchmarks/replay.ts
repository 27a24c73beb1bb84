/** How long a replay takes, beside reading and analysing the same session. */

import { basename } from "node:path";
import { DEFAULT_SETTINGS } from "@plimsoll/core/config/schema";
import { replayBranch } from "@plimsoll/inspector/replay/branch-replay";
import { OpenSession } from "@plimsoll/inspector/session/open-session";
import { SessionAnalysis } from "@plimsoll/inspector/session/session-analysis";
import { loadCatalogue } from "@plimsoll/pi/catalogue/catalogue";
import { percentile, type Row, type Workload } from "../benchmark.ts";

const RUNS = 9;
const TARGET_MS_PER_ENTRY = 0.3;
/** In a shorter session the fixed costs would hide the rate. */
const FEWEST_ENTRIES = 200;

export async function run({ sessions, scratch }: Workload): Promise<Row[]> {
  const catalogue = await loadCatalogue(scratch);
  return sessions.flatMap((path) => {
    const entries = new OpenSession(path).tree.branchThrough().length;
    if (entries < FEWEST_ENTRIES) return [];
    const runs = Array.from({ length: RUNS }, () => {
      const start = performance.now();
      const analysis = new SessionAnalysis(new OpenSession(path), catalogue);
      const branch = analysis.session.tree.branchThrough();
      analysis.callsOn(branch);
      const opened = performance.now();
      Array.from(replayBranch(analysis, branch, DEFAULT_SETTINGS, {}, scratch));
      return { open: opened - start, replay: performance.now() - opened };
    });
    const median = (part: "open" | "replay"): number =>
      Math.round(
        percentile(
          runs.map((each) => each[part]),
          0.5,
        ),
      );
    return {
      work: `Replay ${basename(path)}, ${entries} entries`,
      peer: `Opening it: ${median("open")} ms`,
      ours: `${median("replay")} ms; the first run ${Math.round(runs[0]?.replay ?? 0)} ms`,
      target: `${Math.round(entries * TARGET_MS_PER_ENTRY)} ms`,
      met: median("replay") <= entries * TARGET_MS_PER_ENTRY,
    };
  });
}
