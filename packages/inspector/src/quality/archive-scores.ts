/** Scores many sessions: from the cache where nothing has changed, and the rest on as many threads as pay. */

import { createHash, randomUUID } from "node:crypto";
import { availableParallelism } from "node:os";
import { sum } from "@plimsoll/core/usage/apportion";
import { stampOf } from "@plimsoll/engine/index/file-state";
import type { IndexedSession } from "@plimsoll/engine/index/records";
import { withIndex } from "@plimsoll/engine/index/shared-index";
import { journalPath } from "@plimsoll/engine/plans/journal-file";
import { ScoreCache, type ScoreSlot } from "@plimsoll/engine/quality/score-cache";
import { rankingStamp } from "@plimsoll/engine/ranking/ranking-in-force";
import { catalogueFiles } from "@plimsoll/pi/catalogue/catalogue-files";
import { BUILD } from "@plimsoll/pi/extension/version/build";
import { titleOf } from "@plimsoll/pi/session/title";
import type { QualityFailure, Side } from "../api/quality-views.ts";
import { copiedSpend } from "../library/copied-spend.ts";
import { type Shelf, sessionKey, sessionsOn } from "../library/listed-session.ts";
import { trialModel } from "../replay/branch-replay.ts";
import { lackOf } from "../replay/caveats.ts";
import { expect, isCancelled, type JobCells, newJob } from "../workers/jobs.ts";
import { Lane } from "../workers/lane.ts";
import { catalogueIn } from "../workers/thread-catalogue.ts";
import type { Contender } from "./branch-scores.ts";
import { contendersIn } from "./contenders.ts";
import { type ScoringTask, type Slice, scoreSession } from "./session-score.ts";

/** Fewer are scored before another thread has started and warmed up. */
const CALLS_PER_THREAD = 3000;
/** Each holds a session and its own heap, and more of them would take the process past 500 MB. */
const MOST_THREADS = 2;
/** Left to itself, V8 lets each thread's garbage reach 200 MB. With these limits it collects sooner. */
const HEAP = { maxYoungGenerationSizeMb: 48, maxOldGenerationSizeMb: 1536 };

/** Unbundled source has no fingerprint, so its scores last only as long as it runs. */
const PLANNER_BUILD = BUILD === "source" ? randomUUID() : BUILD;

/** Plain data, so that it can cross to a worker. The shelf must already be listed. */
export interface Archive {
  shelf: Shelf;
  agentDir: string;
  workerFile: string;
  /** Progress is counted in the calls that are not in the cache. */
  job?: JobCells;
}

export interface SessionScores {
  key: string;
  session: IndexedSession;
  /** For each side. */
  slices: Slice[][];
}

export interface ArchiveScores {
  /** Newest first. */
  scored: SessionScores[];
  failures: QualityFailure[];
}

interface Assignment {
  session: IndexedSession;
  copied: ReadonlySet<number>;
  sides: { contender: Contender; slot: ScoreSlot; slices: Slice[] | undefined }[];
  failure?: string;
}

/** Null if it was cancelled. What was scored by then is kept. */
export async function scoreArchive(
  archive: Archive,
  keys: readonly string[] | undefined,
  sides: readonly Side[],
): Promise<ArchiveScores | null> {
  const { agentDir, job = newJob() } = archive;
  // A mistake in the request is no session's failure.
  contendersIn(agentDir, undefined, sides);
  for (const side of sides) if (side.kind === "replay") trialModel(await catalogueIn(agentDir), side.model);

  const cache = new ScoreCache<Slice[]>(agentDir);
  try {
    const assignments = assignmentsOf(archive, keys, sides, cache);
    const pending = assignments.filter((each) => !each.failure && each.sides.some(({ slices }) => !slices));
    await scoreAll(pending, { ...archive, job }, cache);
    return isCancelled(job) ? null : scoresOf(assignments);
  } finally {
    cache.close();
  }
}

function chosenSessions({ shelf }: Archive, keys: readonly string[] | undefined): Omit<Assignment, "sides">[] {
  return withIndex(shelf.database, (index) => {
    const wanted = keys && new Set(keys);
    const sessions = sessionsOn(index, shelf).filter(({ path }) => wanted?.has(sessionKey(path)) ?? true);
    if (wanted && sessions.length < wanted.size) {
      throw new RangeError("A chosen session is not listed. Its file may have been moved or deleted.");
    }
    const copies = copiedSpend(index, sessions);
    return sessions.map((session) => ({ session, copied: copies.get(session.row) ?? new Set() }));
  });
}

function assignmentsOf(
  archive: Archive,
  keys: readonly string[] | undefined,
  sides: readonly Side[],
  cache: ScoreCache<Slice[]>,
): Assignment[] {
  const { agentDir } = archive;
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const common = [PLANNER_BUILD, timeZone, ...Object.values(catalogueFiles(agentDir)).map(stampOf)];
  const byFolder = new Map<string, { contender: Contender; name: string }[]>();
  return chosenSessions(archive, keys).map(({ session, copied }): Assignment => {
    const { path, summary } = session;
    try {
      const contenders =
        byFolder.get(summary.cwd) ??
        contendersIn(agentDir, summary.cwd, sides).map((contender) => ({
          contender,
          name: nameOf(contender, agentDir),
        }));
      byFolder.set(summary.cwd, contenders);
      const stamp = digest([common, stampOf(path), stampOf(journalPath(agentDir, summary.id))]);
      const slots = contenders.map(({ contender, name }) => {
        const slot = { key: digest([path, name, [...copied]]), stamp };
        return { contender, slot, slices: cache.read(slot) };
      });
      return { session, copied, sides: slots };
    } catch (error) {
      return { session, copied, sides: [], failure: (error as Error).message };
    }
  });
}

async function scoreAll(pending: Assignment[], archive: Required<Archive>, cache: ScoreCache<Slice[]>): Promise<void> {
  const { agentDir, workerFile, job } = archive;
  const calls = sum(pending.map(({ session }) => session.summary.calls));
  expect(job, calls);
  const threads = Math.min(availableParallelism(), MOST_THREADS, pending.length, calls / CALLS_PER_THREAD);
  const helpers = Array.from({ length: Math.floor(threads) }, () => new Lane(workerFile, HEAP));

  async function take(score: (task: ScoringTask) => Promise<Slice[][] | null>): Promise<void> {
    for (let next = pending.shift(); next && !isCancelled(job); next = pending.shift()) {
      const missing = next.sides.filter(({ slices }) => !slices);
      const contenders = missing.map(({ contender }) => contender);
      try {
        const found = await score({ path: next.session.path, agentDir, contenders, copied: next.copied });
        for (const [index, side] of missing.entries()) {
          side.slices = found?.[index];
          if (side.slices) cache.write(side.slot, side.slices);
        }
      } catch (error) {
        next.failure = (error as Error).message;
      }
    }
  }
  try {
    if (helpers.length === 0) await take((task) => scoreSession(task, job));
    await Promise.all(helpers.map((helper) => take((task) => helper.run("scoreSession", task, job))));
  } finally {
    await Promise.all(helpers.map((helper) => helper.stop()));
  }
}

/** A file that lacks much of its text replays cheaply and misses nothing, so it is never added to sound ones. */
function scoresOf(assignments: readonly Assignment[]): ArchiveScores {
  const result: ArchiveScores = { scored: [], failures: [] };
  const slicesOf = ({ sides, failure }: Assignment): Slice[] => (failure === undefined && sides[0]?.slices) || [];
  const hasSound = assignments.map(slicesOf).some((slices) => slices.length > 0 && !lackOf(slices));
  for (const assignment of assignments) {
    const { session, sides } = assignment;
    const key = sessionKey(session.path);
    const lack = hasSound ? lackOf(slicesOf(assignment)) : undefined;
    const failure = lack ? `Its file ${lack}, as after redaction.` : assignment.failure;
    if (failure === undefined) result.scored.push({ key, session, slices: sides.map(({ slices }) => slices ?? []) });
    else result.failures.push({ key, title: titleOf(session.path, session.summary), message: failure });
  }
  return result;
}

function nameOf(contender: Contender, agentDir: string): string {
  return digest([contender, contender.kind === "replay" && rankingStamp(agentDir, contender.settings)]);
}

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("base64url").slice(0, 22);
}
