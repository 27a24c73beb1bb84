import { join } from "node:path";
import type { Benchmark } from "../benchmark.ts";
import { CLI, describeTiming, type Timing, timeNode } from "../timed-process.ts";

const ROUNDS = 3;

function median(timings: Timing[]): Timing {
  return timings.toSorted((a, b) => a.seconds - b.seconds)[timings.length >> 1] as Timing;
}

/** Our figures are of the whole command, Node's start included. The peer's time is of its call alone. */
export const run: Benchmark = async (workload) => {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const agentDir = workload.agentDir();
    const listAll = timeNode([join(import.meta.dirname, "../peers/pi-list-all.ts")], agentDir);
    const { seconds, sessions } = JSON.parse(listAll.stdout);
    const cold = timeNode([CLI, "sessions", "--json"], agentDir);
    const warm = timeNode([CLI, "sessions", "--json"], agentDir);
    if (warm.stdout !== cold.stdout) throw new Error("The second listing differs from the first.");
    if (JSON.parse(cold.stdout).length < sessions) throw new Error("Pi lists more sessions than we do.");
    return { pi: { ...listAll, seconds }, cold, warm, sessions };
  });
  const [pi, cold, warm] = [
    median(rounds.map((r) => r.pi)),
    median(rounds.map((r) => r.cold)),
    median(rounds.map((r) => r.warm)),
  ];
  const peer = `Pi's listAll: ${describeTiming(pi)}`;
  const ours = (timing: Timing): string => `${describeTiming(timing)}; ${(timing.seconds / pi.seconds).toFixed(2)}×`;
  return [
    {
      work: `List ${rounds[0]?.sessions} sessions, no index`,
      peer,
      ours: ours(cold),
      target: "0.5×, under 300 MB",
      met: cold.seconds <= pi.seconds / 2 && cold.peakMegabytes < 300,
    },
    { work: "The same, nothing changed", peer, ours: ours(warm), target: "0.1×", met: warm.seconds <= pi.seconds / 10 },
  ];
};
