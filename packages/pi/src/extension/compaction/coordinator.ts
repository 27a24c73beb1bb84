import type {
  ExtensionAPI,
  ExtensionContext,
  SessionBeforeCompactEvent,
  SessionBeforeCompactResult,
} from "@earendil-works/pi-coding-agent";
import { AFTER_OVERFLOW } from "@plimsoll/core/adapter/overflow";
import { idleCut, type Need, needOf } from "@plimsoll/core/compaction/need";
import type { LiveSession } from "../live-session.ts";
import { growthOf } from "./assignment.ts";
import { noticesOf, Run } from "./run.ts";

/**
 * Supplies one session's compactions, and asks for one when it is needed. Pi refuses prompts while it compacts, so a
 * summary that nobody asked for is written first, and Pi is asked only when it is ready.
 */
export class CompactionCoordinator {
  /** The run under way, or one that is written and waits for Pi to be idle. */
  run: Run | undefined;
  readonly #session: LiveSession;
  readonly #pi: ExtensionAPI;
  #timer: NodeJS.Timeout | undefined;
  /** The last message before the cut of the latest idle run, whatever came of it. */
  #triedId = "";
  /** Of the compaction that Pi is storing. */
  #notices: ReturnType<typeof noticesOf> = [];
  #telling: NodeJS.Immediate | undefined;
  #isAsking = false;
  #hasJustRefused = false;
  #hasExplained = false;

  constructor(session: LiveSession, pi: ExtensionAPI) {
    this.#session = session;
    this.#pi = pi;
  }

  /** Why Pi compacts by itself, if it does. */
  whyOff(): string | undefined {
    if (!this.#session.settings().compaction.enabled) return "compaction.enabled is false.";
    return this.#session.isPlanning() ? undefined : "Plimsoll is not planning this session's calls.";
  }

  /** Whether the user lets anything compact unasked. */
  mayAsk(): boolean {
    const isAllowed = this.#session.settings().compaction.whenIdle && this.#pi.getSettings().compaction?.enabled;
    return isAllowed !== false && !this.whyOff();
  }

  need(): Need | undefined {
    const tried = this.#session.managed.planner.branch().positionOf(this.#triedId) ?? -1;
    return needOf(growthOf(this.#session, tried + 1));
  }

  /** Undefined leaves the compaction to Pi, as a fault of ours does too. */
  beforeCompaction(event: SessionBeforeCompactEvent): Promise<SessionBeforeCompactResult | undefined> {
    return this.#supply(event).catch((error: Error) => void this.#fail(error));
  }

  /**
   * Pi's terminal prints "Auto-compaction cancelled" for each threshold that is refused, up to twice a turn. A notice
   * that follows at once takes that line's place: the first says why, and the rest are empty.
   */
  explainRefusal({ mode, ui }: ExtensionContext): void {
    if (!this.#hasJustRefused || mode !== "tui") return;
    ui.notify(this.#hasExplained ? "" : "Plimsoll keeps each request within the window, so Pi need not compact.");
    this.#hasJustRefused = false;
    this.#hasExplained = true;
  }

  /** Pi's terminal redraws the chat just after this event, which would wipe a notice that was sent any sooner. */
  afterCompaction({ mode }: ExtensionContext): void {
    const notices = this.#notices.splice(0);
    const tell = (): void => {
      for (const notice of notices) this.#session.tell(...notice);
    };
    if (mode === "tui") this.#telling = setImmediate(tell);
    else tell();
  }

  #resultOf(run: Run): ReturnType<Run["result"]> {
    const result = run.result();
    this.#notices = noticesOf(result.details.plimsoll);
    return result;
  }

  async #supply(event: SessionBeforeCompactEvent): Promise<SessionBeforeCompactResult | undefined> {
    this.#notices = [];
    if (this.whyOff()) return undefined;
    // Pi's threshold is about its own, untrimmed context, which is not what is sent.
    this.#hasJustRefused = event.reason === "threshold";
    if (event.reason === "threshold") return { cancel: true };
    const { tokensBefore, firstKeptEntryId } = event.preparation;
    const { planner } = this.#session.managed;
    if (this.#isAsking && this.run) {
      const { id } = planner.branch().at(this.run.order.end);
      return { compaction: { ...this.#resultOf(this.run), firstKeptEntryId: id, tokensBefore } };
    }

    this.cancel();
    const refusedTokens = event.reason === "overflow" ? planner.lastCall()?.estimatedTokens : undefined;
    if (refusedTokens) planner.requestFold(Math.floor(refusedTokens * AFTER_OVERFLOW));
    const order = {
      reason: event.reason,
      end: this.#cutOf(event),
      instructions: event.customInstructions,
      refusedTokens,
    };
    const run = new Run(this.#session, this.#pi, order);
    const cancel = (): void => run.cancel();
    this.run = run;
    event.signal.addEventListener("abort", cancel);
    try {
      if (!event.signal.aborted) await run.write();
      if (event.signal.aborted || this.run !== run) return { cancel: true };
      return { compaction: { ...this.#resultOf(run), firstKeptEntryId, tokensBefore } };
    } finally {
      event.signal.removeEventListener("abort", cancel);
      if (this.run === run) this.run = undefined;
    }
  }

  /** Only the end of a turn starts the wait, so opening a session never spends anything. */
  afterTurn(): void {
    clearTimeout(this.#timer);
    if (!this.mayAsk()) return;
    const wake = (): void => void this.#whileIdle().catch((error: Error) => this.#fail(error));
    this.#timer = setTimeout(wake, this.#session.settings().compaction.idleDelayMs).unref();
  }

  cancel(): void {
    clearTimeout(this.#timer);
    clearImmediate(this.#telling);
    this.run?.cancel();
    this.run = undefined;
  }

  async #whileIdle(): Promise<void> {
    if (!this.#isQuiet()) return;
    if (!this.run && this.need()) {
      const growth = growthOf(this.#session);
      const run = new Run(this.#session, this.#pi, { reason: "idle", end: idleCut(growth) });
      [this.run, this.#triedId] = [run, growth.branch.at(run.order.end - 1).id];
      await run.write();
    }
    // While Pi is busy a written summary waits for the next quiet moment.
    if (!this.run?.isWritten || !this.#isQuiet()) return;
    if (!this.run.isCurrent()) return this.cancel();
    this.#isAsking = true;
    const done = (): void => {
      [this.#isAsking, this.run] = [false, undefined];
    };
    // Pi itself shows the error.
    this.#session.adapter.context.compact({ onComplete: done, onError: done });
  }

  /** Asking for a compaction would abort a turn. */
  #isQuiet(): boolean {
    const { context } = this.#session.adapter;
    return this.mayAsk() && context.isIdle() && !context.hasPendingMessages();
  }

  #cutOf({ branchEntries, preparation }: SessionBeforeCompactEvent): number {
    const branch = this.#session.managed.planner.branch();
    const kept = branchEntries.slice(branchEntries.findIndex(({ id }) => id === preparation.firstKeptEntryId));
    return kept.map(({ id }) => branch.positionOf(id)).find((at) => at !== undefined) ?? branch.length;
  }

  #fail(error: Error): void {
    this.cancel();
    this.#session.fault(`Could not compact: ${error.message}`);
  }
}
