import type { RuntimeAdapter } from "@plimsoll/core/adapter/contract";
import type { Settings } from "@plimsoll/core/config/schema";
import type { AssistantMessage } from "@plimsoll/core/history/message";
import { PlanJournal } from "@plimsoll/core/planner/journal";
import { Planner, type PlannerPorts } from "@plimsoll/core/planner/planner";
import type { CallRecord, JournalRecord, StoredWords } from "@plimsoll/core/planner/records";
import { RankingInForce } from "../ranking/ranking-in-force.ts";
import { readCalibration, writeCalibration } from "./calibration-files.ts";
import { appendToJournal, journalPath, pruneJournals, readJournal } from "./journal-file.ts";

export interface ManagedSessionOptions extends Pick<PlannerPorts, "additionSources" | "standingSources" | "isRevoked"> {
  adapter: RuntimeAdapter;
  agentDir: string;
  /** Undefined for a session that is not saved, which then leaves no journal. */
  sessionId: string | undefined;
  /** For a fork: the session that it came from, and whether it copied an entry. Called only if it has no journal yet. */
  origin?(): { sessionId: string; hasEntry(id: string): boolean } | undefined;
  settings(): Settings;
  storedWords?: StoredWords;
  likeness?: PlannerPorts["likeness"];
  /** Planning goes on without the disk. This is told why. */
  onFault(message: string): void;
}

/** A planner joined to the disk: its session's journal, and each model's calibration. */
export class ManagedSession {
  readonly planner: Planner;
  readonly journal: PlanJournal;
  readonly ranking: RankingInForce;
  readonly #options: ManagedSessionOptions;
  readonly #learned = new Set<string>();
  #path: string | undefined;

  constructor(options: ManagedSessionOptions) {
    const { adapter, agentDir, settings, additionSources, isRevoked } = options;
    this.#options = options;
    const records = this.#attempt("read this session's plan journal", () => this.#open()) ?? [];
    const journal = new PlanJournal(records, (record) => this.#append([record]), options.storedWords);
    this.journal = journal;
    const storedCalibration = (model: string): ReturnType<typeof readCalibration> => readCalibration(agentDir, model);
    this.ranking = new RankingInForce(agentDir, options.onFault);
    this.planner = new Planner({
      adapter,
      journal,
      settings,
      storedCalibration,
      likeness: options.likeness,
      now: Date.now,
      additionSources,
      standingSources: options.standingSources,
      isRevoked,
      ranker: () => this.ranking.ranker(settings().ranking.mode),
    });
  }

  /** The journal's path, while it can be used. */
  get journalPath(): string | undefined {
    return this.#path;
  }

  record(reply: AssistantMessage, privacy?: CallRecord["privacy"]): CallRecord | undefined {
    const record = this.planner.record(reply, privacy);
    if (record && record.reportedTokens > 0) this.#learned.add(record.model);
    return record;
  }

  /** Stores what was learned. Call it while the runtime is idle. */
  settle(): void {
    for (const model of this.#learned) {
      const { calibration } = this.planner.calibration(model);
      this.#attempt("store the model's calibration", () =>
        writeCalibration(this.#options.agentDir, model, calibration),
      );
    }
    this.#learned.clear();
  }

  close(): void {
    const { agentDir, settings } = this.#options;
    const path = this.#path;
    this.settle();
    if (path)
      this.#attempt("prune plan journals", () => pruneJournals(agentDir, settings().diagnostics.maxJournalBytes, path));
  }

  /** A journal that cannot be read is not written to either, as it may be a later version's. */
  #open(): JournalRecord[] {
    const { agentDir, sessionId, origin } = this.#options;
    if (sessionId === undefined) return [];
    const path = journalPath(agentDir, sessionId);
    const own = readJournal(path);
    this.#path = path;
    const parent = own.length === 0 ? origin?.() : undefined;
    if (!parent) return own;
    const inherited = readJournal(journalPath(agentDir, parent.sessionId)).filter(({ after }) =>
      parent.hasEntry(after),
    );
    if (inherited.length > 0) this.#append(inherited);
    return inherited;
  }

  #append(records: JournalRecord[]): void {
    const path = this.#path;
    if (path) this.#attempt("write this session's plan journal", () => appendToJournal(path, records));
  }

  #attempt<Result>(action: string, run: () => Result): Result | undefined {
    try {
      return run();
    } catch (error) {
      this.#options.onFault(`Could not ${action}: ${(error as Error).message}`);
      return undefined;
    }
  }
}
