import { statSync } from "node:fs";
import { join } from "node:path";
import { cacheDatabasePath } from "@plimsoll/engine/storage/cache-location";
import { createInspector } from "@plimsoll/inspector/inspector";
import { listSessionFiles } from "@plimsoll/pi/locations";
import { entryText } from "@plimsoll/pi/session/entry-text";
import { readSession } from "@plimsoll/pi/session/read-session";
import { type Benchmark, percentile } from "../benchmark.ts";
import { CLI, describeTiming, timeNode } from "../timed-process.ts";

const QUERIES = 300;
const SAMPLED_FILES = 20;

/** One to three words in a row from the archive's own text, so common words are as common as they are there. */
function queriesFrom(agentDir: string): string[] {
  const words: string[] = [];
  for (const { path } of listSessionFiles([join(agentDir, "sessions")]).slice(0, SAMPLED_FILES)) {
    readSession(path, (entry) => {
      for (const [word] of entryText(entry).text.matchAll(/\S*\p{L}\S*/gu)) words.push(word);
    });
  }
  return Array.from({ length: QUERIES }, (_, index) => {
    const start = Math.floor((index * words.length) / QUERIES);
    return words.slice(start, start + 1 + (index % 3)).join(" ");
  });
}

/** Through the API, as the search palette asks: snippets and the hop to a worker included. */
async function searchTimes(agentDir: string): Promise<number[]> {
  const queries = queriesFrom(agentDir);
  const inspector = createInspector({
    env: { PI_CODING_AGENT_DIR: agentDir },
    cwd: agentDir,
    workerFile: join(CLI, "../worker.js"),
    rendererDir: agentDir,
    samplesDir: agentDir,
  });
  const times: number[] = [];
  try {
    for (const text of queries) {
      const started = performance.now();
      const request = new Request("http://localhost/api/search", { method: "POST", body: JSON.stringify({ text }) });
      const hits = await (await inspector.fetch(request)).json();
      times.push(performance.now() - started);
      if (!(hits.length > 0)) throw new Error(`The archive holds ${JSON.stringify(text)}, but search did not find it.`);
    }
  } finally {
    await inspector.close();
  }
  return times;
}

export const run: Benchmark = async (workload) => {
  const agentDir = workload.agentDir();
  const megabytes = (path: string): string => `${(statSync(path).size / 1e6).toFixed(0)} MB on disk`;
  const bare = timeNode([join(import.meta.dirname, "../peers/bare-fts.ts")], agentDir);
  const inserts: number = JSON.parse(bare.stdout).seconds;
  timeNode([CLI, "sessions"], agentDir);
  const indexing = timeNode([CLI, "search", "anything"], agentDir);
  const times = await searchTimes(agentDir);
  const [median, p95] = [percentile(times, 0.5), percentile(times, 0.95)];
  return [
    {
      work: "Full-text index, reading and parsing included",
      peer: `Bare FTS5 inserts: ${inserts.toFixed(2)} s; with reading, ${describeTiming(bare)}; ${megabytes(join(agentDir, "bare.db"))}`,
      ours: `${describeTiming(indexing)}; ${megabytes(cacheDatabasePath(agentDir))}; ${(indexing.seconds / inserts).toFixed(2)}×`,
      target: "1.5× the inserts",
      met: indexing.seconds <= inserts * 1.5,
    },
    {
      work: `${QUERIES} searches`,
      peer: "",
      ours: `median ${median.toFixed(0)} ms, p95 ${p95.toFixed(0)} ms`,
      target: "p95 under 50 ms",
      met: p95 < 50,
    },
  ];
};
