/** The extension's whole hook, inside real Pi, beside Pi's own copying of the messages on the same calls. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { EXTENSION, play } from "../../test/support/played-work.ts";
import { workOf } from "../../test/support/work.ts";
import { percentile, type Row, type Workload } from "../benchmark.ts";
import { longSession } from "../long-session.ts";
import { readTimings, startTimedPi } from "../timed-pi.ts";

const CALLS = 240;
const ms = (value: number): string => `${value.toFixed(value < 10 ? 2 : 0)} ms`;

export async function run({ sessions, scratch }: Workload): Promise<Row[]> {
  const rows: Row[] = [];
  for (const length of [1000, 10_000]) rows.push(...(await measure(sessions, length, scratch)));
  return rows;
}

/** Pi resumes that many recorded messages, and then goes on with seeded work. */
async function measure(recordings: string[], length: number, scratch: string): Promise<Row[]> {
  const [session, log] = [join(scratch, `${length}.jsonl`), join(scratch, `${length}.log`)];
  writeFileSync(session, longSession(recordings, length, { compacted: false }));
  const pi = await startTimedPi(EXTENSION, session, scratch, log);
  const requests = await play(pi, workOf({ seed: 1, steps: CALLS, chat: 0.15 })).finally(pi.close);

  const timings = readTimings(log);
  const [first, ...calls] = timings
    .filter((timing) => "hookMs" in timing)
    .map((timing, index) => ({
      ...timing,
      folds: (requests[index]?.usage?.cacheRead ?? 0) < (requests[index - 1]?.tokens ?? 0),
    }));
  const p95 = (some: typeof calls): number =>
    percentile(
      some.map(({ hookMs }) => hookMs),
      0.95,
    );
  const copy = percentile(
    calls.map(({ copyMs }) => copyMs),
    0.5,
  );
  const plain = p95(calls.filter(({ folds, afterUser }) => !folds && !afterUser));
  const afterUser = p95(calls.filter(({ folds, afterUser }) => !folds && afterUser));
  const fold = Math.max(...calls.filter(({ folds }) => folds).map(({ hookMs }) => hookMs));
  const load = timings.find((timing) => "loadMs" in timing)?.loadMs ?? Number.NaN;
  const row = (work: string, value: number, most?: number): Row => ({
    work: `${work}, ${length.toLocaleString("en")} messages`,
    peer: "",
    ours: ms(value),
    target: most ? `under ${most} ms` : "",
    met: most ? value < most : null,
  });
  return [
    {
      ...row("Hook, p95", plain),
      peer: `Pi's copy, median: ${ms(copy)}`,
      target: "at most a quarter",
      met: plain <= copy / 4,
    },
    row("Hook after a user's message, p95", afterUser, 10),
    row("Hook with a fold, worst", fold, 50),
    row("First hook after resuming", first?.hookMs ?? Number.NaN),
    row("Loading the extension", load, 150),
  ];
}
