import { join } from "node:path";

/** The user's files that add to Pi's built-in models. */
export function catalogueFiles(agentDir: string): { refreshed: string; custom: string } {
  return { refreshed: join(agentDir, "models-store.json"), custom: join(agentDir, "models.json") };
}
