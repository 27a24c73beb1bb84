/** Choosing the memories for a request. Both are cut from what was said in the sessions, so their words overlap as real ones do. */

import { DEFAULT_SETTINGS } from "@plimsoll/core/config/schema";
import { textOf } from "@plimsoll/core/history/message";
import type { MemoryEvent } from "@plimsoll/core/memory/event";
import { FactIndex } from "@plimsoll/core/memory/fact-index";
import { FACT_TYPES, isInForce } from "@plimsoll/core/memory/record";
import { reduce } from "@plimsoll/core/memory/reducer";
import { sectionOf } from "@plimsoll/core/memory/sections";
import { whole } from "@plimsoll/core/usage/figures";
import { readSession } from "@plimsoll/pi/session/read-session";
import { percentile, type Row, type Workload } from "../benchmark.ts";

const RUNS = 3;
const TARGET_MS = 2;

/** The least of a few runs, as a choice is far shorter than a pause that a busy machine may put into it. */
function timeOf(work: () => void): number {
  const runs = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return Math.min(...runs);
}

function memoriesOf(sentences: readonly string[], count: number): MemoryEvent[] {
  return Array.from({ length: count }, (_, at) => ({
    v: 1,
    id: `event-${at}`,
    at,
    op: "add",
    target: `fact-${at}`,
    scope: { kind: "individual" },
    content: {
      kind: "fact",
      type: FACT_TYPES[at % FACT_TYPES.length] ?? "fact",
      text: `${sentences[at % sentences.length]} (${at})`,
    },
    sources: [{ speaker: "user", via: "tool" }],
  }));
}

function measure(events: readonly MemoryEvent[], requests: readonly string[]): { p95: number; figures: string } {
  const began = performance.now();
  const index = new FactIndex().follow(reduce(events));
  const loading = performance.now() - began;
  const now = Date.now();
  const times = requests.map((request) =>
    timeOf(() => {
      const chosen = index.choose(request, DEFAULT_SETTINGS.memory.maxResults, (record) => isInForce(record, now));
      for (const { record, reason } of chosen)
        sectionOf(record, { filter: (text, level) => ({ text, level }), now, reason });
    }),
  );
  const [median, p95] = [percentile(times, 0.5), percentile(times, 0.95)];
  return {
    p95,
    figures: `${p95.toFixed(2)} ms at p95, median ${median.toFixed(2)}; indexed once in ${whole(loading)} ms`,
  };
}

export async function run({ sessions }: Workload): Promise<Row[]> {
  const [requests, sentences]: [string[], string[]] = [[], []];
  for (const path of sessions) {
    readSession(path, ({ message }) => {
      if (message?.role === "user") requests.push(textOf(message));
      if (message?.role !== "user" && message?.role !== "assistant") return;
      sentences.push(
        ...textOf(message)
          .split(/(?<=[.!?])\s+|\n+/)
          .filter(({ length }) => length >= 20 && length <= 400),
      );
    });
  }
  if (requests.length === 0 || sentences.length === 0) return [];
  const [small, large] = [
    measure(memoriesOf(sentences, 1000), requests),
    measure(memoriesOf(sentences, 10_000), requests),
  ];
  return [
    {
      work: "Choose among 1,000 memories",
      peer: "DS4 publishes 5.9 ms (not run here)",
      ours: small.figures,
      target: `Under ${TARGET_MS} ms`,
      met: small.p95 < TARGET_MS,
    },
    {
      work: "Choose among 10,000 memories",
      peer: "",
      ours: large.figures,
      target: "At most ten times that",
      met: large.p95 <= small.p95 * 10,
    },
  ];
}
