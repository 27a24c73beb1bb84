import { convertToLlm, serializeConversation } from "@earendil-works/pi-coding-agent";
import { budgetFor } from "@plimsoll/core/budget/budget";
import { compact } from "@plimsoll/core/compaction/compact";
import { summaryText } from "@plimsoll/core/compaction/summary-text";
import { DEFAULT_SETTINGS } from "@plimsoll/core/config/schema";
import { Branch } from "@plimsoll/core/history/branch";
import { COLD_CALIBRATION, countTokens } from "@plimsoll/core/tokens/calibration";
import { Workspace } from "@plimsoll/core/working-set/workspace";
import type { Entry } from "@plimsoll/pi/session/entry";
import { readSession } from "@plimsoll/pi/session/read-session";
import { type Benchmark, percentile, type Row } from "../benchmark.ts";

const ROUNDS = 7;
const SIZES = [1000, 4000, 16_000];
const WINDOW = 32_000;
const PRICES = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

const count = (text: string): number => countTokens(text, COLD_CALIBRATION);
const budget = budgetFor({ key: "a/b", contextWindow: WINDOW, acceptsImages: false, prices: PRICES }, DEFAULT_SETTINGS);
const { maxRequestInputTokens, maxOperationInputTokens } = DEFAULT_SETTINGS.compaction;

/** In milliseconds. */
function cpuTime(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

/** The worst case for the check: each value is new and absent, so no search ends early. */
function inventedSummary(call: number): string {
  return `## Critical Exact Values\n${Array.from({ length: 20 }, (_, n) => `- \`absent_${call}_${n}\``).join("\n")}`;
}

/** All the local work of one compaction, with a summariser that answers at once. */
async function compactOnce(workspace: Workspace): Promise<{ preparing: number; all: number; requests: string[] }> {
  const { branch } = workspace;
  const limits = { request: maxRequestInputTokens, run: maxOperationInputTokens };
  const assignment = { branch, end: branch.length, earlier: undefined, instructions: "", budget, count, limits };
  const requests: string[] = [];
  const start = cpuTime();
  let preparing = 0;
  const complete = async (request: { system: string; prompt: string }): Promise<{ text: string; cutShort: false }> => {
    preparing ||= cpuTime() - start;
    return { text: inventedSummary(requests.push(request.system + request.prompt)), cutShort: false };
  };
  const { points, failure } = await compact(assignment, { concurrency: 2, complete }, () => {});
  if (failure) throw new Error(failure);
  summaryText(points, { workspace, shares: budget.shares, count }, branch.length);
  return { preparing, all: cpuTime() - start, requests };
}

export const run: Benchmark = async ({ sessions }) => {
  const entries: Entry[] = [];
  for (const file of sessions) readSession(file, (entry) => void (entry.type === "message" && entries.push(entry)));
  const rows: Row[] = [];
  let perMessage: number | undefined;
  for (const size of SIZES) {
    const history = Array.from({ length: size }, (_, index) => entries[index % entries.length] as Entry);
    const messages = history.flatMap(({ message }, index) => (message ? { ...message, id: `m${index}` } : []));
    const workspace = new Workspace(Branch.of(messages), "/").catchUp();
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) rounds.push(await compactOnce(workspace));
    const preparing = percentile(
      rounds.map((round) => round.preparing),
      0.5,
    );
    const all = percentile(
      rounds.map((round) => round.all),
      0.5,
    );
    const requests = rounds[0]?.requests ?? [];
    const largest = Math.max(...requests.map(count));

    const start = cpuTime();
    const theirs = serializeConversation(convertToLlm(history.map(({ raw }) => raw.message as never)));
    const peerTime = cpuTime() - start;
    const limit = perMessage === undefined ? 100 : 1.5 * perMessage * size;
    rows.push({
      work: `Prepare a compaction of ${size} messages for a 32k model`,
      peer: `Pi: ${peerTime.toFixed(0)} ms, for one request of ${count(theirs)} tokens`,
      ours: `${preparing.toFixed(0)} ms (${all.toFixed(0)} ms with checks), for ${requests.length} of at most ${largest}`,
      target: `${perMessage === undefined ? "under 100 ms" : "under 1.5× that, for each message"}; within the window`,
      met: preparing < limit && largest <= WINDOW,
    });
    perMessage ??= preparing / size;
  }
  return rows;
};
