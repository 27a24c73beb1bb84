import { getHeapStatistics } from "node:v8";
import type { Settings } from "@plimsoll/core/config/schema";
import { applyTyped } from "@plimsoll/core/config/typed-settings";
import type { ReplayedCall } from "@plimsoll/core/replay/replay";
import { whole } from "@plimsoll/core/usage/figures";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import { rankingStamp, standingOf } from "@plimsoll/engine/ranking/ranking-in-force";
import type { JobProgress, Trial } from "../api/replay-views.ts";
import type { PlannedCall } from "../managed/planned-call.ts";
import type { EntryRecord } from "../session/open-session-records.ts";
import { SessionAnalysis } from "../session/session-analysis.ts";
import { type JobCells, work } from "../workers/jobs.ts";
import { replayBranch } from "./branch-replay.ts";

/** A replay holds its branch's text, so few are kept. Two let a user go back and forth between trials. */
const REPLAYS_KEPT = 2;

/** Each batch of analysis walks the branch from its root, so it takes at least so many entries, and such a share. */
const BATCH = { entries: 400, ofAnalysed: 0.1 };

/** What a replay holds for an entry of a usual session, with its share of the folds. */
const BYTES_PER_ENTRY = 24_000;

const kept = new Map<string, SessionReplay>();

/** The replay of a trial: one that is finished or under way if nothing has changed since, or else a new one. */
export function replayOf(recorded: SessionAnalysis, agentDir: string, trial: Trial): SessionReplay {
  const { session } = recorded;
  const inForce = new SettingsFiles(agentDir, session.read.header?.cwd || undefined).current().settings;
  const settings = applyTyped(inForce, trial.set ?? []);
  const branch = session.tree.branchThrough(trial.leafId);
  checkLength(branch);
  const lastCall = branch.findLast(({ callNumber }) => callNumber)?.id;
  const name = JSON.stringify([
    session.path,
    lastCall,
    trial.model,
    Boolean(trial.cacheNeverExpires),
    settings,
    rankingStamp(agentDir, settings),
  ]);
  const held = kept.get(name);
  const found =
    held?.recorded === recorded && !held.failed ? held : new SessionReplay(recorded, branch, settings, trial, agentDir);
  kept.delete(name);
  kept.set(name, found);
  for (const oldest of [...kept.keys()].slice(0, -REPLAYS_KEPT)) kept.delete(oldest);
  return found;
}

/** Running out of memory would end the process, and only after minutes. */
function checkLength({ length }: readonly EntryRecord[]): void {
  const most = getHeapStatistics().heap_size_limit / BYTES_PER_ENTRY;
  if (length <= most) return;
  const megabytes = Math.ceil((length * BYTES_PER_ENTRY) / 2 ** 20);
  throw new RangeError(
    `This branch has ${whole(length)} entries, and Node's heap has room to replay ${whole(most)}. Give it more with NODE_OPTIONS=--max-old-space-size=${megabytes}.`,
  );
}

/** One branch under one trial. Its planned calls are analysed as recorded ones are, so the same views show them. */
export class SessionReplay {
  readonly recorded: SessionAnalysis;
  readonly planned: SessionAnalysis;
  readonly branch: readonly EntryRecord[];
  readonly settings: Settings;
  readonly trial: Trial;
  /** Why the learned order is not used, if the settings ask for it. */
  readonly rankingNotice: string | undefined;
  /** By the id of the reply, in order. */
  readonly calls = new Map<string, ReplayedCall>();
  readonly #steps: Iterator<JobProgress>;
  #failure: Error | undefined;

  constructor(
    recorded: SessionAnalysis,
    branch: readonly EntryRecord[],
    settings: Settings,
    trial: Trial,
    agentDir: string,
  ) {
    [this.recorded, this.branch, this.settings, this.trial] = [recorded, branch, settings, trial];
    this.planned = new SessionAnalysis(recorded.session, recorded.catalogue, {
      planOf: (path, position) => this.#planOf(path[position]),
    });
    this.rankingNotice = standingOf(agentDir, settings.ranking.mode).notice;
    this.#steps = this.#run(agentDir);
  }

  get failed(): boolean {
    return this.#failure !== undefined;
  }

  /** Does what is left of the work. Returns false if it was cancelled first. */
  async finish(job?: JobCells): Promise<boolean> {
    const finished = await work(this.#steps, job);
    if (this.#failure) throw this.#failure;
    return finished;
  }

  /** Does only as much of the work as the call with this reply needs. */
  async upTo(replyId: string): Promise<ReplayedCall> {
    await work({ next: () => (this.calls.has(replyId) ? { done: true, value: undefined } : this.#steps.next()) });
    const call = this.calls.get(replyId);
    if (!call) throw this.#failure ?? new RangeError(`Entry ${replyId} is not on the branch that was replayed.`);
    return call;
  }

  /** The analysis to show a call from, once the work is done. */
  async analysisFor(call: number): Promise<SessionAnalysis> {
    await this.finish();
    if (this.calls.has(this.recorded.call(call).record.id)) return this.planned;
    throw new RangeError(`Call ${call} is not on the branch that was replayed.`);
  }

  /** A failure is kept, as several queries may be waiting on the same steps. */
  *#run(agentDir: string): Generator<JobProgress> {
    const total = this.branch.filter(({ callNumber }) => callNumber).length;
    let [end, analysed] = [0, 0];
    try {
      for (const call of replayBranch(this.recorded, this.branch, this.settings, this.trial, agentDir)) {
        this.calls.set(call.reply.id, call);
        while (this.branch[end++]?.id !== call.reply.id);
        if (end - analysed >= Math.max(BATCH.entries, analysed * BATCH.ofAnalysed) || this.calls.size === total) {
          this.planned.callsOn(this.branch.slice(0, end));
          analysed = end;
        }
        yield { done: this.calls.size, total };
      }
    } catch (error) {
      this.#failure = error as Error;
    }
  }

  #planOf(record: EntryRecord | undefined): PlannedCall | undefined {
    const call = record && this.calls.get(record.id);
    return call && { ...call.plan, branch: call.branch, exact: true, simulated: call.reply };
  }
}
