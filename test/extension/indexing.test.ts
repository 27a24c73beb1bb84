import { readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, it, vi } from "vitest";
import { startWithPlimsoll, storedFiles } from "../support/plimsoll-pi.ts";
import { reply, result, sessionFile, toolCall, usage, user } from "../support/session-files.ts";

const databaseOf = (pi) => join(pi.agentDir, "plimsoll/cache/context.db");
const warnings = (pi) => pi.notices.filter(({ level }) => level !== "info").map(({ message }) => message);
const health = (pi, text) =>
  vi.waitFor(async () => expect(await pi.command("/context health")).toMatch(text), { timeout: 15_000, interval: 400 });

function query(pi, sql) {
  const db = new Sqlite(databaseOf(pi), { fileMustExist: true });
  try {
    return db.prepare(sql).pluck().all();
  } finally {
    db.close();
  }
}

async function isIndexed(pi) {
  const ids = (await pi.entries()).map(({ id }) => id);
  await vi.waitFor(() => {
    expect(query(pi, "SELECT entry_id FROM entries ORDER BY id")).toEqual(ids);
    expect(query(pi, "SELECT searchable_entries FROM sessions")).toEqual([ids.length]);
  }, 15_000);
}

it("takes a session of 1,201 messages through 24 planning cycles, adding only Pi's entries and their index rows", async () => {
  const turns = Array.from({ length: 300 }, (_, turn) => [
    user(`Look at part ${turn}.`),
    reply([toolCall(`call${turn}`, "read", { path: `part${turn}.ts` })], { stopReason: "toolUse", usage: usage(0) }),
    result(`call${turn}`, `export const part${turn} = ${turn};\n`.repeat(turn % 50 === 0 ? 600 : 40)),
    reply(`Part ${turn} is sound.`, { usage: usage(0) }),
  ]);
  const session = sessionFile([user("Keep the API as it is."), ...turns.flat()]);
  await using pi = await startWithPlimsoll({ session }, { artifacts: { enabled: false } });
  const before = readFileSync(await pi.sessionFile(), "utf8");
  for (let cycle = 0; cycle < 24; cycle++) {
    if (cycle === 12) await isIndexed(pi);
    await pi.prompt(`Cycle ${cycle}.`);
    expect(pi.provider.lastRequest().text).toMatch(/<folded-history>[\s\S]*Keep the API as it is\./);
  }
  await isIndexed(pi);
  expect(await pi.command("/context health")).toMatch(/All is well[\s\S]*0 calls fell back/);
  expect([...pi.errors, ...warnings(pi)]).toEqual([]);
  expect(pi.provider.requests).toHaveLength(24);

  const after = readFileSync(await pi.sessionFile(), "utf8");
  expect(after.startsWith(before)).toBe(true);
  const added = after
    .slice(before.length)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(new Set(added.map(({ type, message }) => message?.role ?? type))).toEqual(
    new Set(["system", "user", "assistant"]),
  );

  await pi.stop();
  const tables = query(
    pi,
    "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'entry_text_*' AND name NOT GLOB 'sqlite_*'",
  );
  const used = tables.filter((name) => query(pi, `SELECT 1 FROM ${name} LIMIT 1`).length > 0);
  expect(used.sort()).toEqual(["entries", "entry_text", "listings", "migrations", "sessions"]);
  const places = storedFiles(pi).map((path) => relative(join(pi.agentDir, "plimsoll"), path).split("/", 2).join("/"));
  expect(places.sort()).toEqual(["cache/calibration", "cache/context.db", "data/plans"]);
});

it("reports a locked index once, goes on, and catches up when it is free", async () => {
  await using pi = await startWithPlimsoll();
  await pi.prompt("One.");
  await isIndexed(pi);
  const holder = new Sqlite(databaseOf(pi)).exec("BEGIN IMMEDIATE");
  await pi.prompt("Two.");
  await vi.waitFor(() => expect(warnings(pi)).toEqual([expect.stringContaining("database is locked")]), 15_000);
  await pi.prompt("Three.");
  await health(pi, /behind: database is locked/);
  holder.close();
  await pi.prompt("Four.");
  await isIndexed(pi);
  expect([warnings(pi).length, pi.errors]).toEqual([1, []]);
});

it("replaces a corrupt index, and says so", async () => {
  await using pi = await startWithPlimsoll({
    agentFiles: { "plimsoll/cache/context.db": "not a database".repeat(99) },
  });
  await pi.prompt("One.");
  await isIndexed(pi);
  expect(warnings(pi)).toEqual([expect.stringContaining("was damaged")]);
});

it("reports a read-only index once", async () => {
  await using pi = await startWithPlimsoll();
  await pi.prompt("One.");
  await isIndexed(pi);
  // A write version above 2 makes a file read-only even for root, whom permissions would not stop.
  const bytes = readFileSync(databaseOf(pi)).fill(3, 18, 19);
  writeFileSync(databaseOf(pi), bytes);
  await pi.prompt("Two.");
  await vi.waitFor(() => expect(warnings(pi)).toEqual([expect.stringContaining("readonly")]), 15_000);
  await pi.prompt("Three.");
  await health(pi, /! Index .*readonly/);
  expect([warnings(pi).length, pi.errors]).toEqual([1, []]);
});
