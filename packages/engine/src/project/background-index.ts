import { type ChildProcess, execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { constants, setPriority } from "node:os";
import { dirname } from "node:path";
import { CacheFile } from "../storage/cache-file.ts";
import { ProjectIndex } from "./project-index.ts";
import type { RefreshJob, Survey } from "./refresh.ts";

/**
 * A project's index, read here and written by another process. A thread would do less well: it cannot be given a low
 * priority, and a parser that crashes or runs out of memory would take its host along.
 */
export class BackgroundIndex {
  /** What the last pass found, or why it failed. */
  outcome: { survey: Survey } | { fault: string } | undefined;
  readonly #program: string;
  readonly #tell: (message: string) => void;
  #child: ChildProcess | undefined;
  #next: RefreshJob | undefined;
  #file: CacheFile<ProjectIndex> | undefined;

  /** `program` is the path of the built indexer. `tell` is given each fault, in a sentence for the user. */
  constructor(program: string, tell: (message: string) => void) {
    [this.#program, this.#tell] = [program, tell];
  }

  get isRefreshing(): boolean {
    return this.#child !== undefined;
  }

  /** Starts a pass, or has one follow the pass that is under way. */
  refresh(job: RefreshJob): void {
    this.#next = this.#child && job;
    if (this.#child) return;
    // In a program compiled with Bun, this variable makes the program itself act as the runtime.
    const options = { cwd: dirname(this.#program), env: { ...process.env, BUN_BE_BUN: "1" }, windowsHide: true };
    const child = execFile(process.execPath, [this.#program, JSON.stringify(job)], options, (error, stdout, stderr) => {
      if (this.#child !== child) return;
      this.#child = undefined;
      try {
        if (error) throw new Error(causeIn(stderr) ?? `the indexer ended with ${error.signal ?? error.code}`);
        const { survey, notices }: { survey: Survey; notices: string[] } = JSON.parse(stdout);
        this.outcome = { survey };
        for (const notice of notices) this.#tell(notice);
        if (this.#next) this.refresh(this.#next);
      } catch (fault) {
        this.outcome = { fault: (fault as Error).message };
        this.#tell(`Could not index the project: ${this.outcome.fault}`);
      }
    });
    this.#child = child;
    try {
      if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    } catch {
      // A host that already runs at a lower priority may not raise its child's.
    }
  }

  /** Reads the index as far as it is written, if there is one. It never waits for a lock. */
  read<Result>(database: string, use: (index: ProjectIndex) => Result): Result | undefined {
    if (!existsSync(database)) return undefined;
    const options = { lockWaitMs: 0, onReplaced: this.#tell };
    if (this.#file?.path !== database) {
      this.#file?.close();
      this.#file = new CacheFile(database, (how) => new ProjectIndex(database, how), options);
    }
    return this.#file.useOrRenew(use);
  }

  /** Ends the pass that is under way. What it has stored stays. */
  stop(): void {
    this.#child?.kill();
    this.#child = this.#next = undefined;
    this.#file?.close();
  }
}

/** The indexer prints one message. A runtime that could not start it prints a trace around its own. */
function causeIn(stderr: string): string | undefined {
  return /^\w*error\b.*/im.exec(stderr)?.[0] ?? /\S.*/.exec(stderr)?.[0];
}
