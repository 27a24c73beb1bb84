/** What a person could do something about, in plain words. */

import { sum } from "@plimsoll/core/usage/apportion";
import { piecesOf } from "@plimsoll/core/usage/attribution";
import type { CacheMiss, CacheMissCause } from "@plimsoll/core/usage/cache-miss";
import { counted, dollars, percent, whole } from "@plimsoll/core/usage/figures";
import { totalOf } from "@plimsoll/core/usage/tokens-by-kind";
import { oneLine } from "@plimsoll/pi/session/one-line";
import type { FindingView } from "../api/session-views.ts";
import type { AnalysedCall } from "./call-analysis.ts";
import type { OpenSession } from "./open-session.ts";
import type { EntryRecord } from "./open-session-records.ts";
import { fileName, repeatedFiles, timesHeld } from "./repeated-reads.ts";
import { hasFailed } from "./request-pieces.ts";

interface Branch {
  session: OpenSession;
  calls: readonly AnalysedCall[];
  total: number;
}

/** `cost` orders the findings. */
type Finding = FindingView & { cost: number };

/** Calls that each extend the one before. The last holds all that any of them did. */
interface Run {
  calls: AnalysedCall[];
  last: AnalysedCall;
}

const NOTABLE_SHARE = 0.02;
const LARGE_RESULT_TOKENS = 8000;
const REPEATED_TOKENS = 1000;
const MOST_OF_A_KIND = 3;
const LONG_RETENTION = 60 * 60_000;

const MISS_TITLES: Record<Exclude<CacheMissCause, "fold">, string> = {
  idle: "Pauses let the cache expire",
  modelSwitch: "Switching models lost the cache",
  compaction: "Compaction lost the cache",
  promptChanged: "Changes to the prompt lost the cache",
  toolsChanged: "Changes to the tools lost the cache",
  unknown: "The cache was lost for no recorded reason",
};

/** The costliest first. */
export function findingsOf(branch: Branch): FindingView[] {
  const runs = runsOf(branch.calls);
  return [
    ...missFindings(branch),
    ...repeatFindings(branch.session, runs),
    ...largeResultFindings(runs),
    ...failureFindings(branch),
    ...compactionFindings(branch.calls),
  ]
    .sort((a, b) => b.cost - a.cost)
    .map(({ cost: _, ...finding }) => finding);
}

function runsOf(calls: readonly AnalysedCall[]): Run[] {
  const runs: Run[] = [];
  for (const call of calls) {
    const run = call.removal?.call === call.number ? undefined : runs.at(-1);
    if (run) {
      run.calls.push(call);
      run.last = call;
    } else runs.push({ calls: [call], last: call });
  }
  return runs;
}

/** What one more token would have cost on each of these calls, at the rate that each paid for its prompt. */
function priceOfHolding(calls: readonly AnalysedCall[]): number {
  return sum(
    calls.map(
      ({ usage: { cost }, attribution }) => (cost.input + cost.cacheRead + cost.cacheWrite) / attribution.tokens,
    ),
  );
}

/** The calls of a run that came after an entry, and so held it. */
function callsHolding({ calls }: Run, entry: EntryRecord | undefined): AnalysedCall[] {
  return calls.filter(({ record }) => record.offset > (entry?.offset ?? 0));
}

function priced(cost: number): string {
  return cost >= 0.01 ? `, for about ${dollars(cost)}` : "";
}

function missFindings({ calls, total }: Branch): Finding[] {
  const missed = calls.flatMap((call) => (call.miss ? [{ ...call.miss, call }] : []));
  return [...Map.groupBy(missed, ({ cause }) => cause)].flatMap(([cause, misses]) => {
    const cost = sum(misses.map((miss) => miss.cost));
    // A fold loses the cache on purpose.
    if (cause === "fold" || cost <= total * NOTABLE_SHARE) return [];
    const tokens = whole(sum(misses.map((miss) => miss.tokens)));
    const billed = `${counted(misses.length, "miss", "misses")} billed ${tokens} tokens again, for ${dollars(cost)}: ${percent(cost, total)} of the spend.`;
    return {
      title: MISS_TITLES[cause],
      detail: billed + adviceOn(cause, misses),
      call: misses.reduce((worst, miss) => (miss.cost > worst.cost ? miss : worst)).call.number,
      entryIds: misses.map(({ call }) => call.record.id),
      cost,
    };
  });
}

function adviceOn(cause: CacheMissCause, misses: readonly (CacheMiss & { call: AnalysedCall })[]): string {
  const some = ({ length }: readonly unknown[]): string =>
    length < misses.length ? `${whole(length)} of them` : length > 1 ? "Each" : "It";
  if (cause === "unknown") {
    const atTurns = misses.filter(
      ({ call }) => call.usage.cacheRead === 0 && call.added.some(({ measures }) => measures.user),
    );
    return atTurns.length > misses.length / 2
      ? ` ${some(atTurns)} lost the whole cache just as you sent a message. That suggests a restart or an extension changed the system prompt.`
      : " The provider may have evicted it, or something changed the request without a record.";
  }
  const short = misses.filter(({ idle }) => idle < LONG_RETENTION);
  if (cause !== "idle" || short.length === 0) return "";
  return ` ${some(short)} followed a pause of under an hour. PI_CACHE_RETENTION=long asks for a cache that lasts that long, though writing to it may cost more.`;
}

function repeatFindings(session: OpenSession, runs: readonly Run[]): Finding[] {
  const repeats = runs
    .flatMap((run) => repeatedFiles(session, piecesOf(run.last.attribution)).map((file) => ({ run, ...file })))
    .filter(({ repeatedTokens }) => repeatedTokens >= REPEATED_TOKENS)
    .sort((a, b) => b.repeatedTokens - a.repeatedTokens);
  const worstOfEach = [...Map.groupBy(repeats, ({ path }) => path).values()].flatMap((group) => group.slice(0, 1));
  return worstOfEach.slice(0, MOST_OF_A_KIND).map((file) => {
    const { run, path, copies, entryIds, repeatedTokens } = file;
    const overlap = copies < entryIds.length ? `, of which up to ${copies} cover the same lines` : "";
    const holding = callsHolding(run, session.tree.get(entryIds.at(-1) ?? ""));
    const call = holding[0] ?? run.last;
    return {
      title: `${fileName(path)} was held ${timesHeld(file)}`,
      detail: `By call ${call.number} the context held ${entryIds.length} reads of it${overlap}. About ${whole(repeatedTokens)} tokens, ${percent(repeatedTokens, call.attribution.tokens)} of that request, were repeats.`,
      call: call.number,
      entryIds,
      cost: repeatedTokens * priceOfHolding(holding),
    };
  });
}

function largeResultFindings(runs: readonly Run[]): Finding[] {
  const held = runs.flatMap((run) =>
    piecesOf(run.last.attribution).flatMap(({ piece: { part }, byKind }) => {
      const tokens = byKind.toolResult ?? 0;
      return part && tokens >= LARGE_RESULT_TOKENS ? [{ entry: part.entry, tokens, run }] : [];
    }),
  );
  return [...Map.groupBy(held, ({ entry }) => entry.id).values()]
    .sort((a, b) => (b[0]?.tokens ?? 0) - (a[0]?.tokens ?? 0))
    .slice(0, MOST_OF_A_KIND)
    .flatMap(([first, ...later]) => {
      if (!first) return [];
      const calls = [first, ...later].flatMap(({ run, entry }) => callsHolding(run, entry));
      const cost = first.tokens * priceOfHolding(calls);
      const { toolResult, label, id } = first.entry;
      const subject = toolResult?.path ? `${toolResult.name} ${fileName(toolResult.path)}` : oneLine(label);
      return {
        title: `One result took ${whole(first.tokens)} tokens: ${subject}`,
        detail: `It was sent with ${counted(calls.length, "call")}${priced(cost)}.`,
        call: calls[0]?.number ?? 0,
        entryIds: [id],
        cost,
      };
    });
}

function failureFindings({ calls, total }: Branch): Finding[] {
  const failed = calls.filter(({ record, usage }) => hasFailed(record) && usage.cost.total > 0);
  const cost = sum(failed.map(({ usage }) => usage.cost.total));
  if (cost <= total * NOTABLE_SHARE) return [];
  return [
    {
      title: "Failed and aborted calls were billed",
      detail: `${counted(failed.length, "call")} ended without a usable reply${priced(cost)}: ${percent(cost, total)} of the spend.`,
      call: failed.reduce((worst, call) => (call.usage.cost.total > worst.usage.cost.total ? call : worst)).number,
      entryIds: failed.map(({ record }) => record.id),
      cost,
    },
  ];
}

function compactionFindings(calls: readonly AnalysedCall[]): Finding[] {
  const compacted = calls.filter(({ removal, number }) => removal?.cause === "compaction" && removal.call === number);
  const requests = compacted.flatMap(({ removal }) => removal?.pieces.filter(({ piece }) => piece.measures.user) ?? []);
  if (!compacted[0] || requests.length === 0) return [];
  const tokens = whole(sum(requests.map(({ byKind }) => totalOf(byKind))));
  return [
    {
      title: `Compaction dropped ${whole(requests.length)} of your messages`,
      detail: `After ${counted(compacted.length, "compaction")} the model had only a summary of ${requests.length === 1 ? "it" : "them"}. Your own words there came to ${tokens} tokens.`,
      call: compacted[0].number,
      entryIds: requests.map(({ piece }) => piece.key),
      cost: 0,
    },
  ];
}
