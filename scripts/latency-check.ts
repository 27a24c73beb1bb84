// Compares this build's hook with another build's, in two real Pis that take turns at the same work.
import { existsSync, globSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { percentile } from "../bench/benchmark.ts";
import { longSession } from "../bench/long-session.ts";
import { readTimings, startTimedPi } from "../bench/timed-pi.ts";
import type { Pi } from "../test/support/pi.ts";
import { EXTENSION, play } from "../test/support/played-work.ts";
import { type Move, workOf } from "../test/support/work.ts";
import { fail, fromRoot } from "./bootstrap/project.js";
import { withHome } from "./pack-check/home.ts";
import { buildOrExit } from "./steps.ts";

const MESSAGES = 1000;
const CALLS = 200;
const ROUNDS = 5;
const WORST_RATIO = 1.1;

/** Each starts with the user's words. */
function turnsOf(moves: Move[]): Move[][] {
  const starts = moves.flatMap((move, index) => ("user" in move ? index : []));
  return starts.map((start, index) => moves.slice(start, starts[index + 1]));
}

/** For each extension, the time of each call but the first, which reads the whole session. */
async function timeRound(extensions: string[], session: string, round: number): Promise<number[][]> {
  return withHome(async ({ path }) => {
    const logOf = (index: number): string => join(path, `${index}.log`);
    const pis: Pi[] = [];
    try {
      for (const [index, each] of extensions.entries()) pis.push(await startTimedPi(each, session, path, logOf(index)));
      for (const [index, turn] of turnsOf(workOf({ seed: 1, steps: CALLS, chat: 0.15 })).entries()) {
        for (const pi of (index + round) % 2 ? pis.toReversed() : pis) await play(pi, turn);
      }
      // A build that fell back to Pi's own context would look fast.
      for (const [index, pi] of pis.entries()) {
        const isPlanning = globSync("plimsoll/data/plans/*", { cwd: pi.agentDir }).length > 0;
        if (!isPlanning || pi.errors.length > 0) throw new Error(`${extensions[index]} did not plan. ${pi.errors}`);
      }
    } finally {
      await Promise.all(pis.map((pi) => pi.close()));
    }
    return pis.map((_, index) =>
      readTimings(logOf(index))
        .flatMap((timing) => ("hookMs" in timing ? timing.hookMs : []))
        .slice(1),
    );
  });
}

/** Each round makes the same calls, and a busy machine only adds time, so a call counts at its fastest. */
function p95(rounds: number[][]): number {
  const fastest = (rounds[0] ?? []).map((_, call) => Math.min(...rounds.map((times) => times[call] ?? Infinity)));
  return percentile(fastest, 0.95);
}

const [folder] = process.argv.slice(2);
if (!folder) fail("Name the build to compare with: a built checkout, or an installed package's folder.");
const other = resolve(process.env.INIT_CWD ?? "", folder, "dist/extension.js");
if (!existsSync(other)) fail(`There is no ${other}. Build that copy first.`);
buildOrExit();

const ourRounds: number[][] = [];
const theirRounds: number[][] = [];
await withHome(async ({ path }) => {
  const session = join(path, "session.jsonl");
  const recording = fromRoot("resources/samples/synthetic-long.jsonl");
  writeFileSync(session, longSession([recording], MESSAGES, { compacted: false }));
  for (let round = 1; round <= ROUNDS; round++) {
    console.error(`Round ${round} of ${ROUNDS}`);
    const [ours = [], theirs = []] = await timeRound([EXTENSION, other], session, round);
    ourRounds.push(ours);
    theirRounds.push(theirs);
  }
});

const [ours, theirs] = [p95(ourRounds), p95(theirRounds)];
console.log(`Hook, p95: ${ours.toFixed(2)} ms against ${theirs.toFixed(2)} ms, or ${(ours / theirs).toFixed(3)}×.`);
if (!(ours <= theirs * WORST_RATIO)) fail(`That is above ${WORST_RATIO.toFixed(2)}×.`);
