/** The folder that holds Plimsoll's settings and data. It is Pi's, and other runtimes share it. */

import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export interface Surroundings {
  env: Record<string, string | undefined>;
  cwd: string;
  home: string;
}

export function processSurroundings(): Surroundings {
  return { env: process.env, cwd: process.cwd(), home: homedir() };
}

export function agentDir({ env, cwd, home }: Surroundings = processSurroundings()): string {
  return env.PI_CODING_AGENT_DIR ? resolve(cwd, expand(env.PI_CODING_AGENT_DIR, home)) : join(home, ".pi", "agent");
}

export function expand(path: string, home: string): string {
  if (!path.startsWith("file://")) return /^~($|[/\\])/.test(path) ? join(home, path.slice(1)) : path;
  try {
    return fileURLToPath(path);
  } catch {
    return path;
  }
}
