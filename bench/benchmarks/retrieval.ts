import { join } from "node:path";
import { Branch } from "@plimsoll/core/history/branch";
import { type Message, textOf } from "@plimsoll/core/history/message";
import { historyIndexOf } from "@plimsoll/core/retrieval/history-index";
import { parseQuery } from "@plimsoll/core/retrieval/query";
import { sum } from "@plimsoll/core/usage/apportion";
import { closeIndex } from "@plimsoll/engine/index/shared-index";
import { cacheDatabasePath } from "@plimsoll/engine/storage/cache-location";
import type { SearchHit } from "@plimsoll/inspector/api/library-views";
import { libraryTasks } from "@plimsoll/inspector/library/library-tasks";
import { readSession } from "@plimsoll/pi/session/read-session";
import Database from "better-sqlite3";
import { type Benchmark, percent, percentile, type Row } from "../benchmark.ts";
import { type Conversation, readConversations, recalls, writeAsSession } from "../labelled-conversations.ts";
import { missesIn } from "../missed-evidence.ts";
import { CLI, timeNode } from "../timed-process.ts";

const TOP = 10;
/** Starting the command for every question would take minutes. It must agree with its own search on this many. */
const ASKED_OF_COMMAND = 4;
const SMALL_WINDOWS = [16_000, 32_000, 64_000];
const MESSAGES = 5000;
const QUERIES = 600;
/** One pause by the scheduler is longer than a query. */
const PASSES = 3;

/** Plain FTS5, asked for any of a query's words and ordered by its own BM25. Gives positions in `texts`. */
function plainFts(texts: string[]): (query: string) => number[] {
  const database = new Database(":memory:");
  database.exec("CREATE VIRTUAL TABLE texts USING fts5 (text)");
  const insert = database.prepare("INSERT INTO texts (text) VALUES (?)");
  database.transaction(() => texts.map((text) => insert.run(text)))();
  const select = database
    .prepare<[string], number>(`SELECT rowid - 1 FROM texts(?) ORDER BY rank LIMIT ${TOP}`)
    .pluck();
  return (query) => select.all((query.match(/[\p{L}\p{N}]+/gu) ?? [""]).map((word) => `"${word}"`).join(" OR "));
}

function ourRecalls(conversation: Conversation, agentDir: string): number[] {
  const path = writeAsSession(conversation, agentDir);
  const database = cacheDatabasePath(agentDir);
  let asked = 0;
  const shares = recalls(conversation, (question) => {
    const command = [CLI, "search", "--session", path, "--limit", String(TOP), "--json", "--", question];
    const printed: SearchHit[] | null =
      asked++ < ASKED_OF_COMMAND ? JSON.parse(timeNode(command, agentDir).stdout) : null;
    const ids = libraryTasks.search({ database, paths: [path], samples: [] }, question, TOP).map((hit) => hit.entryId);
    if (printed && printed.map((hit) => hit.entryId).join() !== ids.join()) throw new Error("The command disagrees.");
    return ids;
  });
  closeIndex(database);
  return shares;
}

function conversationRecall(files: string[], scratch: string): Row {
  const conversations = files.flatMap(readConversations);
  const ours = conversations.map((conversation, index) => ourRecalls(conversation, join(scratch, String(index))));
  const plain = conversations.flatMap((conversation) => {
    const find = plainFts(conversation.turns.map(({ text }) => text));
    return recalls(conversation, (question) => find(question).map((at) => conversation.turns[at]?.id ?? ""));
  });
  return {
    work: `Turn recall@${TOP} of \`plimsoll search --session\`, ${plain.length} questions`,
    peer: `Plain FTS5: ${percent(plain)}`,
    ours: `${percent(ours.flat())} (by conversation: ${ours.map(percent).join(", ")})`,
    target: "73%",
    met: sum(ours.flat()) >= 0.73 * plain.length,
  };
}

function missedEvidence(sessions: string[]): Row {
  const misses = sessions.flatMap((path) => SMALL_WINDOWS.flatMap((window) => [...missesIn(path, window)]));
  const found = misses.map(({ byPath, byName }) => Number(byPath || byName));
  const [byPath, byName] = [misses.map((miss) => Number(miss.byPath)), misses.map((miss) => Number(miss.byName))];
  return {
    work: `Evidence missing in small windows (${misses.length}), on the first page of \`context_recall\``,
    peer: "",
    ours:
      misses.length === 0
        ? "none was missing"
        : `${percent(found)}; by its path alone ${percent(byPath)}, by its longest name alone ${percent(byName)}`,
    target: "95% by either",
    met: misses.length === 0 ? null : sum(found) >= 0.95 * misses.length,
  };
}

/** The sessions' messages, repeated as needed. Half the queries are their users' own, and half a few words of any. */
function querySpeed(sessions: string[]): Row {
  const recorded: Message[] = [];
  for (const path of sessions) {
    readSession(path, (entry) => {
      if (entry.type === "message" && entry.message && entry.message.role !== "system") recorded.push(entry.message);
    });
  }
  const branch = Branch.of(
    Array.from({ length: MESSAGES }, (_, at) => ({ ...(recorded[at % recorded.length] as Message), id: String(at) })),
  );
  const requests = recorded.filter(({ role }) => role === "user").map(textOf);
  const words = recorded.flatMap((message) => textOf(message).match(/\S*\p{L}\S*/gu) ?? []);
  const queries = Array.from({ length: QUERIES }, (_, index) => {
    const start = Math.floor((index * words.length) / QUERIES);
    return index % 2
      ? words.slice(start, start + 1 + (index % 3)).join(" ")
      : (requests[(index / 2) % requests.length] ?? "");
  });
  const time = (run: () => unknown): number => {
    const started = performance.now();
    run();
    return performance.now() - started;
  };
  const timesOf = (ask: (query: string) => unknown): number[] => {
    const passes = Array.from({ length: PASSES }, () => queries.map((query) => time(() => ask(query))));
    return queries.map((_, at) => Math.min(...passes.map((times) => times[at] ?? 0)));
  };
  const index = historyIndexOf(branch);
  const indexing = time(() => index.catchUp());
  const ours = timesOf((query) => index.search(parseQuery(query), { limit: TOP }));
  const find = plainFts(Array.from({ length: index.texts.size }, (_, at) => index.texts.document(at)?.text ?? ""));
  const plain = timesOf(find);
  const figures = (times: number[]): string =>
    `median ${percentile(times, 0.5).toFixed(2)} ms, p95 ${percentile(times, 0.95).toFixed(2)} ms`;
  return {
    work: `${QUERIES} queries over ${MESSAGES.toLocaleString("en")} messages, each the best of ${PASSES} passes`,
    peer: `Plain FTS5 in memory: ${figures(plain)}`,
    ours: `${figures(ours)}; indexed in ${indexing.toFixed(0)} ms`,
    target: "p95 under 2.5 ms",
    met: percentile(ours, 0.95) < 2.5,
  };
}

export const run: Benchmark = async ({ sessions, conversations, scratch }) => [
  querySpeed(sessions),
  missedEvidence(sessions),
  ...(conversations.length > 0 ? [conversationRecall(conversations, scratch)] : []),
];
