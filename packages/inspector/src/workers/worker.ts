/** The entry of every worker thread. */

import { parentPort } from "node:worker_threads";
import type { TaskName, TaskReply, TaskRequest } from "./tasks.ts";

function isMemoryTask(name: TaskName): name is Extract<TaskName, `memory${string}` | `${string}Memory`> {
  return /^memory|Memory$/.test(name);
}

/** A thread loads only the half that it is asked for: reading one session needs no SQLite, and indexing no catalogue. */
async function taskNamed(name: TaskName): Promise<(...args: never[]) => unknown> {
  if (name === "answerSessionQuery" || name === "prepareSessionQueries" || name === "searchLikenesses") {
    const { answerSessionQuery, prepareSessionQueries, searchLikenesses } = await import("./session-queries.ts");
    return { answerSessionQuery, prepareSessionQueries, searchLikenesses }[name];
  }
  if (name === "qualityView" || name === "curveView" || name === "missesView" || name === "scoreSession") {
    return (await import("../quality/quality-tasks.ts")).qualityTasks[name];
  }
  if (name === "prepareSemantics") return (await import("../semantic/prepare-semantics.ts")).prepareSemantics;
  if (isMemoryTask(name)) return (await import("../memory/memory-tasks.ts")).memoryTasks[name];
  return (await import("../library/library-tasks.ts")).libraryTasks[name];
}

function reply(message: TaskReply): void {
  parentPort?.postMessage(message);
}

parentPort?.on("message", async ({ id, name, args }: TaskRequest) => {
  try {
    const task = await taskNamed(name);
    reply({ id, ok: true, value: await task(...(args as never[])) });
  } catch (thrown) {
    const { message, code } = thrown as NodeJS.ErrnoException;
    // SQLite's errors are not native ones, and would arrive without their message.
    reply({ id, ok: false, error: thrown instanceof RangeError ? thrown : new Error(message), code });
  }
});
