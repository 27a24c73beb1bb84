import { setTimeout } from "node:timers/promises";
import type { StatusView } from "../api/library-views.ts";
import type { Library, Progress } from "./library.ts";

/** Polling sees what watchers miss: network drives, folders that do not exist yet, and a system out of watches. */
const POLL_MS = 1000;
/** On a very large or slow archive, polls are spaced so that they take a small share of the time. */
const IDLE_PER_BUSY = 10;
const LONGEST_PAUSE_MS = 10_000;

const STARTING: Progress = { phase: "listing", done: 0, total: 0 };

/** Keeps a library level with the disk in the background: the list first, and text in the time that is left. */
export class Follower {
  #indexing: Progress | null = STARTING;
  #error: string | null = null;
  #wake = new AbortController();
  #stopped = false;
  readonly #waiting: (() => void)[] = [];
  readonly #caughtUp = Promise.withResolvers<void>();

  /** Resolves when there is first nothing left to do, or the follower is stopped. */
  get caughtUp(): Promise<void> {
    return this.#caughtUp.promise;
  }

  get status(): Pick<StatusView, "indexing" | "error"> {
    return { indexing: this.#indexing, error: this.#error };
  }

  report(progress: Progress): void {
    this.#indexing = progress;
  }

  /** Looks at the disk again without waiting for the next poll. */
  wake(): void {
    this.#indexing ??= STARTING;
    this.#wake.abort();
  }

  /** Resolves once the list has been brought level with the disk as it is now, or that has failed. */
  listed(): Promise<void> {
    this.wake();
    return this.#stopped ? Promise.resolve() : new Promise((resolve) => this.#waiting.push(resolve));
  }

  stop(): void {
    for (const resolve of this.#waiting.splice(0)) resolve();
    this.#stopped = true;
    this.#caughtUp.resolve();
    this.#wake.abort();
  }

  /** Resolves once stopped. A fault is kept for `status`, and the work is tried again. */
  async follow(library: Library): Promise<void> {
    let lastPollCost = 0;
    while (!this.#stopped) {
      this.#wake = new AbortController();
      const { signal } = this.#wake;
      const [started, { revision }] = [performance.now(), library.status];
      const caughtUp = await this.#catchUp(library, signal);
      if (!caughtUp || signal.aborted) continue;
      this.#indexing = null;
      this.#caughtUp.resolve();
      const pollCost = library.status.revision === revision ? performance.now() - started : 0;
      // One slow poll is a thread starting or a busy machine, and no reason to stop looking.
      const rest = Math.min(pollCost, lastPollCost) * IDLE_PER_BUSY;
      lastPollCost = pollCost;
      const pause = Math.min(Math.max(POLL_MS, rest), LONGEST_PAUSE_MS);
      await setTimeout(pause, undefined, { signal }).catch(() => {});
    }
  }

  async #catchUp(library: Library, woken: AbortSignal): Promise<boolean> {
    const waiting = this.#waiting.splice(0);
    try {
      await library.list().finally(() => {
        for (const resolve of waiting) resolve();
      });
      const until = performance.now() + POLL_MS;
      const done = await library.indexText({ stop: () => woken.aborted || performance.now() > until });
      this.#error = null;
      return done;
    } catch (error) {
      this.#error = error instanceof Error ? error.message : String(error);
      return true;
    }
  }
}
