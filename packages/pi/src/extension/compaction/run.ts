import { setTimeout as sleep } from "node:timers/promises";
import type { CompactionResult, ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { budgetFor } from "@plimsoll/core/budget/budget";
import { compact, type Outcome, withoutModel } from "@plimsoll/core/compaction/compact";
import { failureNotice, type StoredRun } from "@plimsoll/core/compaction/stored-run";
import { summaryText } from "@plimsoll/core/compaction/summary-text";
import { withholdingPoints } from "@plimsoll/core/compaction/withholding";
import type { Branch } from "@plimsoll/core/history/branch";
import { type Policy, satisfies } from "@plimsoll/core/privacy/destination";
import { counted, dollars } from "@plimsoll/core/usage/figures";
import type { LiveSession } from "../live-session.ts";
import { modelOf } from "../pi-adapter.ts";
import type { PiModel } from "../pi-types.ts";
import { assignmentOf, counterFor, type Order, summariserModel } from "./assignment.ts";
import { readingFor } from "./reading.ts";
import { PiSummariser } from "./summariser.ts";

type Written = Outcome & Pick<StoredRun, "model" | "calls" | "cost" | "withheld" | "ownCopy">;

const STATUS_KEY = "plimsoll-compaction";
const BUSY_POLL_MS = 250;

/** One compaction, from its first call to its entry. */
export class Run {
  readonly order: Order;
  /** How far it is, for the user. */
  progress = "";
  readonly #session: LiveSession;
  readonly #pi: ExtensionAPI;
  readonly #branch: Branch;
  readonly #cancelled = new AbortController();
  #written: Written | undefined;

  constructor(session: LiveSession, pi: ExtensionAPI, order: Order) {
    this.#session = session;
    this.#pi = pi;
    this.order = order;
    this.#branch = session.managed.planner.branch();
  }

  get isWritten(): boolean {
    return this.#written !== undefined;
  }

  /** False once it is cancelled, or the history that it read has changed in any way but by growing. */
  isCurrent(): boolean {
    return !this.#cancelled.signal.aborted && this.#session.managed.planner.branch() === this.#branch;
  }

  cancel(): void {
    if (this.progress) this.#show("");
    this.#cancelled.abort(new Error("it was cancelled"));
  }

  /** Has the points written. A summariser's failure is no error: the summary is then made without it. */
  async write(): Promise<void> {
    const session = this.#session;
    const chosen = await summariserModel(session);
    if (this.#cancelled.signal.aborted) return;
    const piModel = typeof chosen === "object" ? chosen : undefined;
    const reading = readingFor(session, piModel);
    const assignment = assignmentOf(
      session,
      this.order,
      piModel ? modelOf(piModel) : session.adapter.currentModel(),
      reading,
    );
    const written =
      typeof chosen === "object"
        ? await this.#ask(chosen, assignment, reading.policy)
        : { ...withoutModel(assignment, chosen), calls: 0 };
    const withheld = reading.withheld.filter(({ at }) => at < this.order.end);
    this.#written = {
      ...written,
      points: [...withholdingPoints(withheld), ...written.points],
      ownCopy: written.method === "model" ? reading.ownCopy(written.points) : undefined,
      withheld: withheld.length > 0 ? [...new Set(withheld.map(({ level }) => level))] : undefined,
    };
  }

  /** The entry's text and record. The user's words and the ledger are as they stand now. */
  result(): Pick<CompactionResult, "summary"> & { details: { plimsoll: StoredRun } } {
    if (!this.#written) throw new Error("The summary is not written yet.");
    const session = this.#session;
    const { points, ...written } = this.#written;
    const model = session.adapter.currentModel();
    const { shares } = budgetFor(model, session.settings());
    const records = { workspace: session.managed.planner.workspace(), shares, count: counterFor(session, model) };
    const plimsoll: StoredRun = { version: 1, reason: this.order.reason, ...written };
    return { summary: summaryText(points, records, this.order.end), details: { plimsoll } };
  }

  async #ask(model: PiModel, assignment: ReturnType<typeof assignmentOf>, policy: Policy): Promise<Written> {
    const session = this.#session;
    const summariser = new PiSummariser({
      pi: this.#pi,
      registry: session.adapter.context.modelRegistry,
      model,
      maxOutputTokens: assignment.budget.outputReserve,
      settings: session.settings().compaction,
      signal: this.#cancelled.signal,
      beforeCall: async (signal) => {
        // A run that nobody asked for gives way to the user's own calls: a local server may take one at a time.
        while (this.order.reason === "idle" && !session.adapter.context.isIdle()) {
          await sleep(BUSY_POLL_MS, undefined, { signal });
        }
        if (this.order.reason === "idle" && !session.coordinator?.mayAsk()) session.coordinator?.cancel();
        if (!this.isCurrent() || !satisfies(policy, session.privacy.clearance(model).policy)) {
          throw new Error("the history or the privacy settings changed meanwhile");
        }
      },
    });
    try {
      const outcome = await compact(assignment, summariser, (done, all) => this.#show(`summarising ${done}/${all}`));
      return { ...outcome, model: modelOf(model).key, calls: summariser.calls, cost: summariser.cost };
    } finally {
      summariser.close();
      this.#show("");
    }
  }

  #show(progress: string): void {
    // After a cancellation the session may be gone, and its context then throws.
    if (this.#cancelled.signal.aborted) return;
    this.progress = progress;
    this.#session.adapter.context.ui.setStatus(STATUS_KEY, progress || undefined);
  }
}

/** What the user is told once the entry is stored. */
export function noticesOf(run: StoredRun): [message: string, level: "warning" | "info"][] {
  const notices: ReturnType<typeof noticesOf> = [];
  const failure = failureNotice(run);
  if (failure) notices.push([failure, "warning"]);
  if (run.reason === "idle" && run.calls > 0) {
    const spend = `${counted(run.calls, "call")}${run.cost ? ` (${dollars(run.cost)})` : ""}`;
    notices.push([`Summarised the older history while idle, in ${spend}. compaction.whenIdle turns this off.`, "info"]);
  }
  return notices;
}
