/** Long work on a worker, which the main thread can watch and cancel through shared memory while the worker is busy. */

import { setImmediate } from "node:timers/promises";
import type { JobProgress } from "../api/replay-views.ts";

/** One job's shared memory. It crosses to a worker as an argument. */
export type JobCells = Int32Array;

const [DONE, TOTAL, CANCELLED] = [0, 1, 2];

/** How long a job holds its thread before other queries get a turn. */
const SLICE_MS = 12;

export function newJob(): JobCells {
  return new Int32Array(new SharedArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT));
}

export function progressOf(cells: JobCells): JobProgress {
  return { done: Atomics.load(cells, DONE), total: Atomics.load(cells, TOTAL) };
}

export function expect(cells: JobCells, total: number): void {
  Atomics.store(cells, TOTAL, total);
}

/** Several threads may advance one job. */
export function advance(cells: JobCells, steps: number): void {
  Atomics.add(cells, DONE, steps);
}

export function isCancelled(cells: JobCells): boolean {
  return Atomics.load(cells, CANCELLED) !== 0;
}

/** The jobs under way. A caller chooses the id, so that it can ask about a job before the job has answered. */
export class Jobs {
  readonly #running = new Map<string, JobCells>();

  async run<Result>(id: string, start: (cells: JobCells) => Promise<Result>): Promise<Result> {
    const cells = newJob();
    this.#running.set(id, cells);
    try {
      return await start(cells);
    } finally {
      if (this.#running.get(id) === cells) this.#running.delete(id);
    }
  }

  /** Null if no such job is under way. */
  progress(id: string): JobProgress | null {
    const cells = this.#running.get(id);
    return cells ? progressOf(cells) : null;
  }

  /** Returns whether it was under way. */
  cancel(id: string): boolean {
    const cells = this.#running.get(id);
    if (cells) Atomics.store(cells, CANCELLED, 1);
    return cells !== undefined;
  }
}

/** Takes a job's steps to their end, and returns true; or false if it is cancelled. The steps can be taken up again. */
export function work(steps: Iterator<JobProgress>, cells: JobCells = newJob()): Promise<boolean> {
  return stepThrough(steps, cells, ({ done, total }) => {
    expect(cells, total);
    Atomics.store(cells, DONE, done);
  });
}

/** The same for any steps. It is for `take` to report progress. */
export async function stepThrough<Step>(
  steps: Iterator<Step>,
  cells: JobCells,
  take: (step: Step) => void,
): Promise<boolean> {
  for (let sliceEnd = performance.now() + SLICE_MS; !isCancelled(cells); ) {
    const step = steps.next();
    if (step.done) return true;
    take(step.value);
    if (performance.now() < sliceEnd) continue;
    await setImmediate();
    sliceEnd = performance.now() + SLICE_MS;
  }
  return false;
}
