import { realpathSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { stampOf } from "@plimsoll/engine/index/file-state";
import { indexText, listFiles } from "@plimsoll/engine/index/indexer";
import type { SessionIndex } from "@plimsoll/engine/index/session-index";
import { indexFile } from "@plimsoll/engine/index/shared-index";
import { isLocked } from "@plimsoll/engine/storage/cache-database";
import { cacheDatabasePath } from "@plimsoll/engine/storage/cache-location";
import { piFormat } from "../session/pi-format.ts";
import type { LiveSession } from "./live-session.ts";
import { SessionArtifacts } from "./tools/session-artifacts.ts";

/** Long enough for Pi to draw the reply, or to take a queued prompt, first. */
const IDLE_MS = 250;

/** Other processes hold the lock for moments all the time. Only one that outlasts these tries is worth a notice. */
const LOCK_TRIES = 4;

/** A few milliseconds of indexing. */
const SLICE_CHARACTERS = 50_000;

/** Keeps the cache current for one session. Hooks only set its timers. */
export class Upkeep {
  readonly artifacts: SessionArtifacts;
  readonly database: string;
  /** Why the last update of the index failed. */
  indexFault: string | undefined;
  readonly #session: LiveSession;
  #indexTimer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(session: LiveSession, pi: ExtensionAPI) {
    this.#session = session;
    this.artifacts = new SessionArtifacts(session, pi);
    this.database = cacheDatabasePath(session.agentDir);
  }

  storeArtifactsSoon(): void {
    nextTurn()
      .then(() => (this.#closed ? 0 : this.artifacts.storeNew()))
      .catch((error: unknown) => this.#closed || this.artifacts.report(error));
  }

  /** Reads new messages into the retriever's index a slice at a time, so that Pi stays responsive. It never fails. */
  async prepareRetrieval(): Promise<void> {
    const isDone = (): boolean =>
      this.#closed || !this.#session.isPlanning() || this.#session.managed.planner.prepareRetrieval(SLICE_CHARACTERS);
    try {
      do await nextTurn();
      while (!isDone());
    } catch {
      // The plan that needs the index meets the fault again, and reports it.
    }
  }

  indexSoon(triesLeft = LOCK_TRIES): void {
    this.#indexTimer ??= setTimeout(() => void this.#indexWhileIdle(triesLeft), IDLE_MS).unref();
  }

  /** The session's file as the index names it. Undefined until Pi has written one. */
  sessionPath(): string | undefined {
    const file = this.#session.adapter.context.sessionManager.getSessionFile();
    return file && stampOf(file) ? realpathSync.native(file) : undefined;
  }

  /** Opens the index for one use. It never waits for a lock. */
  withIndex<Result>(use: (index: SessionIndex) => Result): Result {
    const file = indexFile(this.database, { lockWaitMs: 0, onReplaced: (notice) => this.#session.tellOnce(notice) });
    try {
      return file.useOrRenew(use);
    } finally {
      file.close();
    }
  }

  /** Indexes what the file has gained, a batch at a time, for as long as `goOn` holds. */
  async #index(path: string, goOn: () => boolean): Promise<void> {
    this.withIndex((index) => listFiles(index, piFormat, [path]));
    do await nextTurn();
    while (goOn() && this.withIndex((index) => indexText(index, piFormat, [path])).length > 0);
    this.indexFault = undefined;
  }

  /** Returns how many entries the session has. */
  async reindex(path: string): Promise<number> {
    this.withIndex((index) => {
      const before = index.session(path);
      if (before) index.remove(before.row);
    });
    await this.#index(path, () => !this.#closed);
    return this.withIndex((index) => index.session(path)?.entries ?? 0);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#indexTimer);
  }

  async #indexWhileIdle(triesLeft: number): Promise<void> {
    this.#indexTimer = undefined;
    const isIdle = (): boolean => !this.#closed && this.#session.adapter.context.isIdle();
    try {
      const path = isIdle() && this.#session.settings().enabled && this.sessionPath();
      if (path) await this.#index(path, isIdle);
    } catch (error) {
      if (this.#closed) return;
      if (isLocked(error) && triesLeft > 1) return this.indexSoon(triesLeft - 1);
      this.indexFault = (error as Error).message.split("\n")[0];
      this.#session.tellOnce(`Planning goes on, but the search index could not be updated: ${this.indexFault}`);
    }
  }
}
