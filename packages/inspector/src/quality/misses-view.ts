import type { Miss } from "@plimsoll/core/quality/call-score";
import { figuresOf } from "@plimsoll/core/quality/metrics";
import { addTally, emptyTally } from "@plimsoll/core/quality/tally";
import type { MissesView, MissView, Side } from "../api/quality-views.ts";
import type { EntryRecord } from "../session/open-session-records.ts";
import { advance, expect, newJob, stepThrough } from "../workers/jobs.ts";
import type { SessionTarget } from "../workers/session-queries.ts";
import { catalogueIn } from "../workers/thread-catalogue.ts";
import { scoredCalls } from "./branch-scores.ts";
import { contendersIn } from "./contenders.ts";
import { analysisForScoring } from "./session-score.ts";

const MOST_LOST = 40;
const LONGEST_LOST = 500;

/** What one side did not show in one session. Null if the job was cancelled. */
export async function missesView(target: SessionTarget, side: Side): Promise<MissesView | null> {
  const { path, agentDir, job = newJob() } = target;
  const analysis = analysisForScoring(path, await catalogueIn(agentDir), agentDir);
  const contenders = contendersIn(agentDir, analysis.session.read.header?.cwd, [side]);
  const total = emptyTally();
  const misses: MissView[] = [];
  expect(job, analysis.session.calls.length);
  const finished = await stepThrough(scoredCalls(analysis, contenders, agentDir), job, ({ record, scores }) => {
    for (const score of scores) {
      addTally(total, score.tally);
      misses.push(...score.misses.map((miss) => missView(record, miss)));
    }
    advance(job, 1);
  });
  return finished ? { figures: figuresOf(total), misses: misses.sort((a, b) => a.call - b.call) } : null;
}

function missView({ id, callNumber }: EntryRecord, { evidence: { kind, path, clues }, lost }: Miss): MissView {
  return {
    call: callNumber ?? 0,
    entryId: id,
    kind,
    path,
    lost: lost
      .slice(0, MOST_LOST)
      .map(({ text, source }) => ({ text: text.slice(0, LONGEST_LOST), entryId: source.id })),
    lostCount: lost.length,
    usedCount: clues.length,
  };
}
