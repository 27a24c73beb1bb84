import type { libraryTasks } from "../library/library-tasks.ts";
import type { memoryTasks } from "../memory/memory-tasks.ts";
import type { qualityTasks } from "../quality/quality-tasks.ts";
import type * as semanticTasks from "../semantic/prepare-semantics.ts";
import type * as sessionTasks from "./session-queries.ts";

/** All that a worker thread can be asked to do. */
export type Tasks = typeof libraryTasks &
  typeof memoryTasks &
  typeof qualityTasks &
  typeof sessionTasks &
  typeof semanticTasks;
export type TaskName = keyof Tasks;

export type TaskResult<Name extends TaskName> = Promise<Awaited<ReturnType<Tasks[Name]>>>;

/** A thread that runs the named tasks. */
export interface Runner<Names extends TaskName = keyof typeof libraryTasks> {
  run<Name extends Names>(name: Name, ...args: Parameters<Tasks[Name]>): TaskResult<Name>;
}

export interface TaskRequest {
  id: number;
  name: TaskName;
  args: unknown[];
}

/** An error's `code` travels beside it, since cloning drops it. */
export type TaskReply = { id: number } & ({ ok: true; value: unknown } | { ok: false; error: Error; code: unknown });
