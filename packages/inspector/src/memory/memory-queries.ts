import type { Handlers } from "../api/handler.ts";
import type { SessionRow } from "../api/library-views.ts";
import type { Shelf } from "../library/listed-session.ts";
import { projectRow } from "../settings/settings-queries.ts";
import type { Runner } from "../workers/tasks.ts";
import type { MemoryHome } from "./journals.ts";
import type { memoryTasks } from "./memory-tasks.ts";

type MemoryTaskName = keyof typeof memoryTasks;

interface Hosting {
  agentDir: string;
  lane: Runner<MemoryTaskName>;
  shelf(): Promise<Shelf>;
  sessions(): Promise<SessionRow[]>;
}

export function memoryQueries({ agentDir, lane, shelf, sessions }: Hosting): Pick<Handlers["library"], MemoryTaskName> {
  async function home(): Promise<MemoryHome> {
    const { paths, samples } = await shelf();
    return { agentDir, paths: paths.filter((path) => !samples.includes(path)) };
  }
  return {
    memory: async (filter) => lane.run("memory", await home(), filter),
    memoryRecord: async ({ of }) => lane.run("memoryRecord", await home(), of),
    memoryStamp: () => lane.run("memoryStamp", { agentDir, paths: [] }),
    addMemory: async ({ projectKey, ...addition }) =>
      lane.run(
        "addMemory",
        await home(),
        addition,
        projectKey ? { project: projectRow(await sessions(), projectKey).cwd } : "everywhere",
      ),
    editMemory: async (edit) => lane.run("editMemory", await home(), edit),
    removeMemory: async ({ ids, apply }) => lane.run("removeMemory", await home(), ids, apply),
    exportMemory: async () => lane.run("exportMemory", await home()),
  };
}
