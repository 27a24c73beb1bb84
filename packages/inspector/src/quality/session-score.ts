import { promptTokens } from "@plimsoll/core/history/message";
import { addTally, emptyTally, type Tally } from "@plimsoll/core/quality/tally";
import { fingerprintOf } from "@plimsoll/engine/index/spend";
import type { Catalogue } from "@plimsoll/pi/catalogue/catalogue";
import type { Sent } from "../replay/caveats.ts";
import { OpenSession } from "../session/open-session.ts";
import { analysisOf, type SessionAnalysis } from "../session/session-analysis.ts";
import { advance, type JobCells, stepThrough } from "../workers/jobs.ts";
import { catalogueIn } from "../workers/thread-catalogue.ts";
import { type Contender, scoredCalls } from "./branch-scores.ts";

/** The calls of one session that share a recorded model and a week, and were all copied or all not. */
export interface Slice extends Sent {
  model: string;
  week: string;
  copied: boolean;
  tally: Tally;
}

export interface ScoringTask {
  path: string;
  agentDir: string;
  contenders: Contender[];
  /** The fingerprints of the calls that it copied. */
  copied: ReadonlySet<number>;
}

/** Scoring reads every entry several times, so they are all kept. Throws if the file holds no session. */
export function analysisForScoring(path: string, catalogue: Catalogue, agentDir: string): SessionAnalysis {
  const session = new OpenSession(path, { keepsBodies: true });
  const fatal = session.read.problems.find(({ kind }) => kind === "notASession");
  if (fatal) throw new Error(`${path}: ${fatal.message}`);
  return analysisOf(session, catalogue, agentDir);
}

/** Each contender's slices, or null if the job was cancelled. It advances the job by one for each call. */
export async function scoreSession(task: ScoringTask, job: JobCells): Promise<Slice[][] | null> {
  const { path, agentDir, contenders, copied } = task;
  const analysis = analysisForScoring(path, await catalogueIn(agentDir), agentDir);
  const slices = new Map<string, Slice[]>();
  const finished = await stepThrough(
    scoredCalls(analysis, contenders, agentDir),
    job,
    ({ record, labels: { reply }, scores }) => {
      const fingerprint = fingerprintOf(record.id, record.time, promptTokens(reply.usage) + reply.usage.output);
      const week = weekOf(record.time || (analysis.session.read.header?.time ?? 0));
      const slice = { model: reply.model, week, copied: copied.has(fingerprint) };
      const name = `${slice.copied} ${week} ${slice.model}`;
      const held = slices.get(name) ?? scores.map(() => ({ ...slice, tokens: 0, unexplained: 0, tally: emptyTally() }));
      slices.set(name, held);
      const { attribution } = analysis.call(record.callNumber ?? 0);
      for (const [index, { tally }] of scores.entries()) {
        const total = held[index] as Slice;
        addTally(total.tally, tally);
        total.tokens += attribution.tokens;
        total.unexplained += attribution.unexplained;
      }
      advance(job, 1);
    },
  );
  if (!finished) return null;
  return contenders.map((_, index) => [...slices.values()].map((held) => held[index] as Slice));
}

/** The local date of its Monday. */
function weekOf(time: number): string {
  const day = new Date(time);
  const monday = Date.UTC(day.getFullYear(), day.getMonth(), day.getDate() - ((day.getDay() + 6) % 7));
  return new Date(monday).toISOString().slice(0, 10);
}
