import { setTimeout as sleep } from "node:timers/promises";
import { type Timing, timeNode } from "../timed-process.ts";

/** The peak is the process's so far, so it includes what earlier steps left in memory. */
export type Usage = Pick<Timing, "cpuSeconds" | "peakMegabytes">;

export interface Step extends Usage {
  work: string;
}

/** Longer than the extension waits before it indexes, or that work would count for one size and not for another. */
const IDLE = { ms: 500, cpuSeconds: 0.01 };

function usage(): Usage {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  return { cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMegabytes: (maxRSS * 1024) / 1e6 };
}

/** Waits until every thread is idle, so that work in the background counts for the step that started it. */
export async function settledUsage(): Promise<Usage> {
  for (;;) {
    const before = usage();
    await sleep(IDLE.ms);
    if (usage().cpuSeconds - before.cpuSeconds < IDLE.cpuSeconds) return before;
  }
}

export async function measureStep(work: string, act: () => unknown, read = settledUsage): Promise<Step> {
  const before = await read();
  await act();
  const after = await read();
  return { work, cpuSeconds: after.cpuSeconds - before.cpuSeconds, peakMegabytes: after.peakMegabytes };
}

/** For a script that `stepsOfScript` runs. */
export async function printStep(work: string, act: () => unknown): Promise<void> {
  console.log(JSON.stringify(await measureStep(work, act)));
}

export function stepsOfScript(args: string[], agentDir: string): Step[] {
  const lines = timeNode(args, agentDir).stdout.trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}
