import { setImmediate as nextTurn } from "node:timers/promises";
import { JournalScores, type Sample } from "@plimsoll/core/quality/journal-scores";
import { storeSamples } from "@plimsoll/engine/quality/sample-store";
import { isLocked } from "@plimsoll/engine/storage/cache-database";
import type { LiveSession } from "./live-session.ts";

/** Long enough for Pi to draw the reply, or to take a queued prompt, first. */
const IDLE_MS = 400;

/** Scores this session's calls when asked, or while Pi is idle if recording is on. No call waits for it. */
export class LiveQuality {
  readonly #session: LiveSession;
  #scores: JournalScores | undefined;
  /** Calls up to this time are stored already, or were made while nothing was recording. */
  #recordedUntil = Date.now();
  #settledAt = 0;
  #timer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(session: LiveSession) {
    this.#session = session;
  }

  /** Of every call on the active branch. */
  samples(): readonly Sample[] {
    Array.from(this.#steps());
    return this.#scores?.samples ?? [];
  }

  afterTurn(): void {
    this.#settledAt = Date.now();
    if (this.#isOn()) this.#timer ??= setTimeout(() => void this.#recordWhileIdle(), IDLE_MS).unref();
    else this.#recordedUntil = this.#settledAt;
  }

  /** In print mode Pi exits without ever being idle. */
  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    try {
      if (this.#settledAt > this.#recordedUntil) this.#record();
    } catch (error) {
      this.#report(error);
    }
  }

  #isOn(): boolean {
    const { enabled, quality } = this.#session.settings();
    return enabled && quality.enabled;
  }

  #steps(): Generator<void> {
    const { adapter, managed } = this.#session;
    const branch = managed.planner.branch();
    if (this.#scores?.branch !== branch) this.#scores = new JournalScores(branch, managed.journal);
    const current = adapter.currentModel();
    return this.#scores.follow(adapter.context.isIdle(), (key) => ({
      model: key === current.key ? current : undefined,
      calibration: managed.planner.calibration(key).calibration,
    }));
  }

  async #recordWhileIdle(): Promise<void> {
    this.#timer = undefined;
    const isIdle = (): boolean => !this.#closed && this.#session.adapter.context.isIdle();
    try {
      if (!isIdle()) return;
      for (const _ of this.#steps()) {
        await nextTurn();
        if (!isIdle()) return;
      }
      this.#record();
    } catch (error) {
      this.#report(error);
    }
  }

  #record(): void {
    if (!this.#isOn()) return;
    const fresh = this.samples().filter(({ time }) => time > this.#recordedUntil && time <= this.#settledAt);
    const session = this.#session;
    const { maxSamples } = session.settings().quality;
    if (fresh.length > 0) storeSamples(session.agentDir, fresh, maxSamples, (notice) => session.tellOnce(notice));
    this.#recordedUntil = this.#settledAt;
  }

  /** Samples that met another process's lock are stored after the next turn. */
  #report(error: unknown): void {
    if (!isLocked(error)) this.#session.tellOnce(`Could not record quality: ${(error as Error).message}`);
  }
}
