import type { Meter } from "@plimsoll/core/tokens/meter";
import type { Catalogue } from "@plimsoll/pi/catalogue/catalogue";
import { callsOn } from "@plimsoll/pi/session/context";
import { JournalledCalls } from "../managed/journalled-calls.ts";
import type { PlanSource } from "../managed/planned-call.ts";
import { type AnalysedCall, analyseCall, BRANCH_START, type BranchState } from "./call-analysis.ts";
import type { OpenSession } from "./open-session.ts";
import type { EntryRecord } from "./open-session-records.ts";
import { hasFailed } from "./request-pieces.ts";

/** A new branch, or a file that grew, repeats the work of at most this many calls. */
const STATE_INTERVAL = 32;

const analyses = new WeakMap<OpenSession, { analysis: SessionAnalysis; journal: JournalledCalls }>();

/** Lasts as long as the session is open, and its plan journal only gains new calls. */
export function analysisOf(session: OpenSession, catalogue: Catalogue, agentDir: string): SessionAnalysis {
  const held = analyses.get(session);
  if (held?.journal.follow()) return held.analysis;
  const journal = new JournalledCalls(session, agentDir);
  const analysis = new SessionAnalysis(session, catalogue, journal);
  analyses.set(session, { analysis, journal });
  return analysis;
}

/** A call's analysis depends only on the entries above it, so it holds on every branch, and as the file grows. */
export class SessionAnalysis {
  readonly session: OpenSession;
  readonly catalogue: Catalogue;
  readonly #plans: PlanSource | undefined;
  /** By call number, as are the states that some calls left. */
  readonly #calls = new Map<number, AnalysedCall>();
  readonly #states = new Map<number, BranchState>();

  constructor(session: OpenSession, catalogue: Catalogue, plans?: PlanSource) {
    this.#plans = plans;
    this.session = session;
    this.catalogue = catalogue;
  }

  /** Counts from 1, over all branches in file order. */
  call(number: number): AnalysedCall {
    const record = this.session.calls[number - 1];
    if (record && !this.#calls.has(number)) this.#analyse(this.session.tree.branchThrough(record.id));
    const call = this.#calls.get(number);
    if (call) return call;
    const { length } = this.session.calls;
    throw new RangeError(
      `There is no call ${number}: this session has ${length > 0 ? `calls 1 to ${length}` : "none"}.`,
    );
  }

  callsOn(branch: readonly EntryRecord[]): AnalysedCall[] {
    const numbers = branch.flatMap(({ callNumber }) => callNumber ?? []);
    if (!numbers.every((number) => this.#calls.has(number))) this.#analyse(branch);
    return numbers.map((number) => this.call(number));
  }

  /** What a branch's calls show of how its models count tokens. */
  meterAfter(branch: readonly EntryRecord[]): Meter {
    return this.#analyse(branch).meter;
  }

  #analyse(branch: readonly EntryRecord[]): BranchState {
    const resumeAt = branch.findLastIndex(({ callNumber }) => this.#states.has(callNumber ?? 0));
    let state = this.#states.get(branch[resumeAt]?.callNumber ?? 0) ?? BRANCH_START;
    let position = -1;
    let analysed = 0;
    // Failed replies are listed where Pi holds them, with no size.
    const path = branch.map((record) => (hasFailed(record) ? { ...record, sent: true } : record));
    for (const context of callsOn(path)) {
      const start = position + 1;
      position = path.indexOf(context.call, start);
      if (position <= resumeAt) continue;
      const between = path.slice(start, position);
      const warmings = between.filter((record) => this.#isWarming(record));
      const found = this.#plans?.planOf(path, position);
      const plan = found === "lost" ? undefined : found;
      const next = analyseCall(state, { context, between, warmings, plan, planLost: found === "lost" }, this);
      const last = this.#calls.get(next.last.number) ?? next.last;
      this.#calls.set(last.number, last);
      state = last === next.last ? next : { ...next, last };
      if (++analysed % STATE_INTERVAL === 0) this.#states.set(last.number, state);
    }
    return state;
  }

  #isWarming(record: EntryRecord): boolean {
    const [entry] = record.type === "usage" ? this.session.load([record]) : [];
    return entry?.type === "usage" && entry.kind === "cache_warm";
  }
}
