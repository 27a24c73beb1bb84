import { setImmediate } from "node:timers/promises";
import { libraryTasks } from "../library/library-tasks.ts";
import type { Runner, Tasks } from "./tasks.ts";

/** For a command, which has nothing else to do meanwhile and would only wait for a worker to start. */
export const thisThread: Runner = {
  async run<Name extends keyof typeof libraryTasks>(
    name: Name,
    ...args: Parameters<Tasks[Name]>
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    // Lets workers' replies in between tasks.
    await setImmediate();
    return Reflect.apply(libraryTasks[name], undefined, args);
  },
};
