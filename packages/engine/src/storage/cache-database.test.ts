import { readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../../test/support/session-files.ts";
import { openCacheDatabase } from "./cache-database.ts";

const first = { name: "notes", sql: "CREATE TABLE notes (text TEXT)" };
const second = { name: "authors", sql: "ALTER TABLE notes ADD author TEXT" };

function databaseWithANote(migrations = [first]) {
  const path = join(scratchFolder(), "cache", "context.db");
  openCacheDatabase(path, migrations).exec("INSERT INTO notes (text) VALUES ('kept')").close();
  return path;
}

function notesIn(path, migrations) {
  const db = openCacheDatabase(path, migrations);
  const notes = db.prepare("SELECT * FROM notes").all();
  db.close();
  return notes;
}

test("applies only the new steps, and keeps the rows", () => {
  expect(notesIn(databaseWithANote(), [first, second])).toEqual([{ text: "kept", author: null }]);
});

test("a step that fails leaves the schema as it was", () => {
  const path = databaseWithANote();
  expect(() => notesIn(path, [first, second, { name: "broken", sql: "NOT SQL" }])).toThrow(/syntax/);
  expect(notesIn(path, [first])).toEqual([{ text: "kept" }]);
});

test("refuses a newer schema by name, and leaves it alone", () => {
  const path = databaseWithANote([first, second]);
  expect(() => notesIn(path, [first])).toThrow('schema 2 ("authors") from a newer Plimsoll; this one knows schema 1');
  expect(notesIn(path, [first, second])).toHaveLength(1);
});

test("starts afresh where a step's checksum differs", () => {
  expect(notesIn(databaseWithANote(), [{ name: "notes", sql: "CREATE TABLE notes (body TEXT)" }])).toEqual([]);
});

test("replaces a file that is not a database", () => {
  const path = databaseWithANote();
  writeFileSync(path, "not a database ".repeat(500));
  expect(notesIn(path, [first])).toEqual([]);
});

test.skipIf(process.platform === "win32")("its folder and its WAL files are private to the user", () => {
  const path = databaseWithANote();
  const db = openCacheDatabase(path, [first, second]);
  const folder = dirname(path);
  const modes = readdirSync(folder).map((name) => [name, statSync(join(folder, name)).mode & 0o777]);
  db.close();
  expect(Object.fromEntries(modes)).toEqual({ "context.db": 0o600, "context.db-shm": 0o600, "context.db-wal": 0o600 });
  expect(statSync(folder).mode & 0o777).toBe(0o700);
});
