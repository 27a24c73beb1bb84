import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { settingsSchema } from "@plimsoll/core/config/schema";
import { textOf } from "@plimsoll/core/history/message";
import { parseQuery } from "@plimsoll/core/retrieval/query";
import { sum } from "@plimsoll/core/usage/apportion";
import { closeIndex } from "@plimsoll/engine/index/shared-index";
import { openEmbeddings } from "@plimsoll/engine/semantic/embeddings";
import { cacheDatabasePath } from "@plimsoll/engine/storage/cache-location";
import type { SearchHit } from "@plimsoll/inspector/api/library-views";
import { libraryTasks } from "@plimsoll/inspector/library/library-tasks";
import { RecordedSemantics } from "@plimsoll/inspector/semantic/recorded-semantics";
import { byEntry } from "@plimsoll/inspector/semantic/semantic-search";
import { OpenSession } from "@plimsoll/inspector/session/open-session";
import { type Benchmark, percent, type Row } from "../benchmark.ts";
import { readConversations, recalls, writeAsSession } from "../labelled-conversations.ts";
import { CLI } from "../timed-process.ts";

const TOP = 10;
const NAMES_A_SESSION = 150;

type Embedding = Record<string, string>;
type Rankings = Map<string, { lexical: string[]; hybrid: string[] }>;

/** The entries that each query finds. Starting the command for each would take minutes, so it must agree on the first. */
async function rank(path: string, queries: string[], embedding: Embedding, agentDir: string): Promise<Rankings> {
  const written = { retrieval: { semantic: true, embedding } };
  mkdirSync(agentDir, { recursive: true });
  writeFileSync(join(agentDir, "plimsoll.json"), JSON.stringify(written));
  const command = [CLI, "search", "--session", path, "--limit", String(TOP), "--json", "--", queries[0] ?? ""];
  const env = { ...process.env, PI_CODING_AGENT_DIR: agentDir };
  const printed: SearchHit[] = JSON.parse(execFileSync(process.execPath, command, { env, encoding: "utf8" }));

  const settings = settingsSchema.parse(written);
  const semantics = new RecordedSemantics({ session: new OpenSession(path), agentDir, settings });
  const embeddings = await openEmbeddings(semantics.profile.source, { agentDir, env });
  for await (const _ of semantics.index(embeddings));
  const shelf = { database: cacheDatabasePath(agentDir), paths: [path], samples: [] };
  const ids = (hits: SearchHit[]): string[] => hits.map(({ entryId }) => entryId);
  const rankings: Rankings = new Map();
  for (const query of queries) {
    const likenesses = byEntry(await semantics.compare(embeddings, query));
    const hybrid = ids(libraryTasks.search(shelf, query, TOP, likenesses));
    rankings.set(query, { lexical: ids(libraryTasks.search(shelf, query, TOP)), hybrid });
  }
  embeddings.close();
  closeIndex(shelf.database);
  if (ids(printed).join() !== rankings.get(queries[0] ?? "")?.hybrid.join()) throw new Error("The command disagrees.");
  return rankings;
}

interface Shares {
  lexical: number[];
  hybrid: number[];
}

async function conversationShares(files: string[], embedding: Embedding, scratch: string): Promise<Shares[]> {
  const shares: Shares[] = [];
  for (const [index, conversation] of files.flatMap(readConversations).entries()) {
    const agentDir = `${scratch}-conversation-${index}`;
    const questions = conversation.questions.map(({ text }) => text);
    const rankings = await rank(writeAsSession(conversation, agentDir), questions, embedding, agentDir);
    const of = (kind: keyof Shares): number[] => recalls(conversation, (text) => rankings.get(text)?.[kind] ?? []);
    shares.push({ lexical: of("lexical"), hybrid: of("hybrid") });
  }
  return shares;
}

/** Asks in a sentence for names that stand in few entries. Those entries are the evidence. */
async function identifierShares(path: string, embedding: Embedding, agentDir: string): Promise<Shares> {
  const session = new OpenSession(path);
  const texts = session
    .load(session.tree.branchThrough())
    .map(({ id, message }) => ({ id, text: message ? textOf(message) : "" }));
  const names = new Map(
    texts
      .flatMap(({ text }) => parseQuery(text).literals.filter(({ kind }) => kind === "name"))
      .map((name) => [name.text, name]),
  );
  const step = Math.ceil(names.size / NAMES_A_SESSION);
  const questions = [...names.values()]
    .filter((_, index) => index % step === 0)
    .map(({ text, pattern }) => ({
      text: `where did we come across ${text} before`,
      evidence: texts.filter((entry) => pattern.test(entry.text)).map(({ id }) => id),
    }))
    .filter(({ evidence }) => evidence.length > 0 && evidence.length <= TOP);
  if (questions.length === 0) return { lexical: [], hybrid: [] };
  const rankings = await rank(
    session.path,
    questions.map(({ text }) => text),
    embedding,
    agentDir,
  );
  const of = (kind: keyof Shares): number[] =>
    recalls({ turns: [], questions }, (text) => rankings.get(text)?.[kind] ?? []);
  return { lexical: of("lexical"), hybrid: of("hybrid") };
}

function rowOf(work: string, shares: Shares[], target: "above lexical" | "no lower"): Row[] {
  const all = (kind: keyof Shares): number[] => shares.flatMap((each) => each[kind]);
  const figures = (kind: keyof Shares): string =>
    `${percent(all(kind))} (${shares.map((each) => percent(each[kind])).join(", ")})`;
  const gain = sum(all("hybrid")) - sum(all("lexical"));
  const met = target === "no lower" ? gain >= 0 : gain > 0;
  const count = all("hybrid").length;
  return count === 0
    ? []
    : [
        {
          work: `${work}, ${count} queries`,
          peer: `Lexical: ${figures("lexical")}`,
          ours: figures("hybrid"),
          target,
          met,
        },
      ];
}

export const run: Benchmark = async ({ sessions, conversations, embeddings, scratch }) => {
  const rows: Row[] = [];
  for (const [index, embedding] of embeddings.entries()) {
    const name = embedding.model ?? basename(embedding.staticModel ?? "");
    const folder = join(scratch, String(index));
    const byName: Shares[] = [];
    for (const [at, path] of sessions.entries())
      byName.push(await identifierShares(path, embedding, `${folder}-${at}`));
    rows.push(
      ...rowOf(
        `Hybrid turn recall@${TOP} with ${name}`,
        await conversationShares(conversations, embedding, folder),
        "above lexical",
      ),
      ...rowOf(
        `Hybrid exact-identifier recall@${TOP} with ${name}`,
        byName.filter(({ hybrid }) => hybrid.length > 0),
        "no lower",
      ),
    );
  }
  return rows;
};
