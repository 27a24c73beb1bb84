import { spawnSync } from "node:child_process";
import { join } from "node:path";

export const CLI = join(import.meta.dirname, "../dist/cli.js");

export interface Timing {
  /** From start to exit. */
  seconds: number;
  /** Over all threads. */
  cpuSeconds: number;
  peakMegabytes: number;
  stdout: string;
}

const REPORT_USAGE = `import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () =>
    process.getBuiltinModule("fs").writeSync(3, JSON.stringify(process.resourceUsage())));`;

/** Runs a script in a Node of its own, which sees no Pi folder but `agentDir`. */
export function timeNode(args: string[], agentDir: string): Timing {
  const started = performance.now();
  const { status, output } = spawnSync(
    process.execPath,
    ["--import", `data:text/javascript,${encodeURIComponent(REPORT_USAGE)}`, ...args],
    {
      cwd: agentDir,
      env: { ...process.env, PI_CODING_AGENT_DIR: agentDir, PI_CODING_AGENT_SESSION_DIR: undefined },
      stdio: ["ignore", "pipe", "pipe", "pipe"],
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    },
  );
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`${args.join(" ")} failed: ${output[2]}`);
  const usage: NodeJS.ResourceUsage = JSON.parse(output[3] ?? "");
  const cpuSeconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return { seconds, cpuSeconds, peakMegabytes: (usage.maxRSS * 1024) / 1e6, stdout: output[1] ?? "" };
}

export function describeTiming({ seconds, cpuSeconds, peakMegabytes }: Timing): string {
  return `${seconds.toFixed(2)} s (CPU ${cpuSeconds.toFixed(2)} s), ${peakMegabytes.toFixed(0)} MB`;
}
