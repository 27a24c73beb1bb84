import { join } from "node:path";

export function cacheDatabasePath(agentDir: string): string {
  return join(agentDir, "plimsoll", "cache", "context.db");
}
