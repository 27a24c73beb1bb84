/** Each feature, through each interface, at the usual size and at ten times it. */

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { whole } from "@plimsoll/core/usage/figures";
import { writeArchive } from "../archive.ts";
import type { Benchmark, Row } from "../benchmark.ts";
import { longSession } from "../long-session.ts";
import { stepsInPi } from "../scale/extension.ts";
import { type Step, stepsOfScript, type Usage } from "../scale/steps.ts";
import { CLI, timeNode } from "../timed-process.ts";

const USUAL = { sessions: 1000, entries: 10_000 };
const GROWTH = 10;
/** Leaves room for a sort's logarithm and a larger heap's collections. */
const MOST_GROWTH = 12;
/** Less CPU time than this is noise, and counts as this much. */
const LEAST_SECONDS = 0.01;
const LONGEST_ARCHIVED_BYTES = 20_000;

const script = (name: string): string => join(import.meta.dirname, `../scale/${name}.ts`);
const through = (name: string, steps: Step[]): Step[] =>
  steps.map((step) => ({ ...step, work: `${name}: ${step.work}` }));

function command(agentDir: string, work: string, ...args: string[]): Step {
  const { cpuSeconds, peakMegabytes } = timeNode([CLI, ...args, "--json"], agentDir);
  return { work: `Command: ${work}`, cpuSeconds, peakMegabytes };
}

function archiveSteps(agentDir: string, recordings: string[], sessions: number): Step[] {
  writeArchive(join(agentDir, "sessions"), recordings, { sessions, longestBytes: LONGEST_ARCHIVED_BYTES });
  const commands = [
    command(agentDir, "sessions, no index", "sessions"),
    command(agentDir, "sessions", "sessions"),
    command(agentDir, "search, no index", "search", "the test"),
    command(agentDir, "search", "search", "the test"),
  ];
  rmSync(join(agentDir, "plimsoll"), { recursive: true });
  return [...commands, ...through("App", stepsOfScript([script("app")], agentDir))];
}

async function sessionSteps(agentDir: string, recordings: string[], entries: number): Promise<Step[]> {
  const path = join(agentDir, "long.jsonl");
  writeFileSync(path, longSession(recordings, entries, { renamed: true }));
  return [
    ...through("App", stepsOfScript([script("app"), path], agentDir)),
    command(agentDir, "inspect", "inspect", path),
    command(agentDir, "replay", "replay", path),
    command(agentDir, "report", "report", path),
    ...through("Pi", await stepsInPi(path)),
    ...through("Library", stepsOfScript([script("library"), path], agentDir)),
  ];
}

function rowOf(sizes: string, usual: Step, large: Usage): Row {
  const time = Math.max(large.cpuSeconds, LEAST_SECONDS) / Math.max(usual.cpuSeconds, LEAST_SECONDS);
  const memory = large.peakMegabytes / usual.peakMegabytes;
  const describe = ({ cpuSeconds, peakMegabytes }: Usage): string =>
    `CPU ${cpuSeconds.toFixed(2)} s, ${peakMegabytes.toFixed(0)} MB`;
  return {
    work: `${usual.work}; ${sizes}`,
    peer: `At a tenth: ${describe(usual)}`,
    ours: `${describe(large)}; ${time.toFixed(1)}× and ${memory.toFixed(1)}×`,
    target: `at most ${MOST_GROWTH}×`,
    met: Math.max(time, memory) <= MOST_GROWTH,
  };
}

export const run: Benchmark = async ({ sessions, scratch }) => {
  const rows: Row[] = [];
  for (const [unit, measure] of [
    ["sessions", archiveSteps],
    ["entries", sessionSteps],
  ] as const) {
    const stepsAt = async (size: number): Promise<Step[]> => {
      const agentDir = join(scratch, `${size}-${unit}`);
      mkdirSync(agentDir);
      return measure(agentDir, sessions, size);
    };
    const size = USUAL[unit] * GROWTH;
    const [usual, large] = [await stepsAt(USUAL[unit]), await stepsAt(size)];
    rows.push(...usual.map((step, at) => rowOf(`${whole(size)} ${unit}`, step, large[at] as Step)));
  }
  return rows;
};
