import { join } from "node:path";

/** A place in the folder that may be deleted at any time. */
export function cachePath(agentDir: string, ...names: string[]): string {
  return join(agentDir, "plimsoll", "cache", ...names);
}

export function cacheDatabasePath(agentDir: string): string {
  return cachePath(agentDir, "context.db");
}
