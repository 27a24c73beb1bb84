import { cpSync, globSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { journalPath, readJournal } from "@plimsoll/engine/plans/journal-file";
import { openCacheDatabase } from "@plimsoll/engine/storage/cache-database";
import Sqlite from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { ANSWER } from "../support/embeddings.ts";
import { bytesBelow } from "../support/remembered.ts";
import { scratchFolder } from "../support/session-files.ts";
import { currentContracts, DATABASES, RELEASES, VERSION } from "./contracts.ts";
import { command, STORED } from "./used-home.ts";

const goldenOf = (version) => JSON.parse(readFileSync(join(RELEASES, version, "contracts.json"), "utf8"));

it("has the contracts in this version's golden file", () => {
  expect(currentContracts(), "If the change is meant, run `npm run contracts`").toEqual(goldenOf(VERSION));
});

describe.each(readdirSync(RELEASES))("what %s wrote", (version) => {
  function copied() {
    const home = scratchFolder();
    cpSync(join(RELEASES, version, "agent"), join(home, "agent"), { recursive: true });
    return { home, agentDir: join(home, "agent"), json: (...args) => JSON.parse(command(home, ...args, "--json")) };
  }

  it("has migrations that were added to, and never edited", () => {
    const { migrations } = currentContracts();
    for (const [database, steps] of Object.entries(goldenOf(version).migrations)) {
      expect(migrations[database].slice(0, steps.length)).toEqual(steps);
    }
  });

  it.each(Object.entries(DATABASES))("upgrades, with the rows of %s unchanged", (_, { migrations, files }) => {
    const { agentDir } = copied();
    const path = join(agentDir, globSync(files, { cwd: agentDir })[0]);
    const old = new Sqlite(path);
    const tables = old.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'migrations'").pluck();
    const rows = tables.all().map((table) => ({ table, rows: old.prepare(`SELECT * FROM "${table}"`).all() }));
    old.close();
    expect(rows.flatMap((each) => each.rows)).not.toEqual([]);

    // One step more than there are, so that even the newest release's database is upgraded.
    const upgraded = openCacheDatabase(path, [...migrations, { name: "next", sql: "CREATE TABLE next (id)" }]);
    const after = rows.map(({ table }) => ({ table, rows: upgraded.prepare(`SELECT * FROM "${table}"`).all() }));
    const state = [upgraded.pragma("integrity_check", { simple: true }), upgraded.prepare("SELECT * FROM next").all()];
    upgraded.close();
    expect(after).toMatchObject(rows);
    expect(state).toEqual(["ok", []]);
  });

  it("has a plan journal whose every record is read, and whose last call is rendered from it", () => {
    const { agentDir, json } = copied();
    const journal = journalPath(agentDir, "used");
    expect(readJournal(journal)).toHaveLength(readFileSync(journal, "utf8").trim().split("\n").length - 1);
    const { calls, problems } = json("inspect", "used");
    expect(problems).toEqual([]);
    const { call, items } = json("inspect", "used", "--call", `${calls.length}`);
    expect(call.plan.source).toBe("journal");
    expect(items.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["summary", "pins", "workingSet"]));
    expect(items).toContainEqual(expect.objectContaining({ entryId: "e3", kind: "summary" }));
  });

  it("has its memory, pins and individual, and reading them changes nothing", () => {
    const { agentDir, json } = copied();
    const before = bytesBelow(join(agentDir, "plimsoll/data"));
    const texts = (...args) => json(...args).map(({ text }) => text);
    expect(texts("memory", "list").sort()).toEqual(Object.values(STORED).sort());
    expect(texts("persona", "list")).toEqual([STORED.individual]);
    expect(json("search", "automobile")).toMatchObject([{ snippet: expect.stringContaining(ANSWER) }]);
    expect(bytesBelow(join(agentDir, "plimsoll/data"))).toEqual(before);
  });
});
