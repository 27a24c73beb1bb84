/**
 * The same text put into a contentless FTS5 table with default settings, one transaction a session.
 * It prints the time spent in SQLite alone, without reading or parsing.
 */

import { listSessionFiles } from "@plimsoll/pi/locations";
import { entryText } from "@plimsoll/pi/session/entry-text";
import { readSession } from "@plimsoll/pi/session/read-session";
import Sqlite from "better-sqlite3";

const db = new Sqlite("bare.db");
db.pragma("journal_mode = WAL");
db.exec("CREATE VIRTUAL TABLE texts USING fts5 (text, content = '')");
const insert = db.prepare("INSERT INTO texts (text) VALUES (?)");
const insertAll = db.transaction((texts: string[]) => {
  for (const text of texts) insert.run(text);
});

let seconds = 0;
for (const { path } of listSessionFiles(["sessions"])) {
  const texts: string[] = [];
  readSession(path, (entry) => texts.push(entryText(entry).text));
  const started = performance.now();
  insertAll(texts);
  seconds += (performance.now() - started) / 1000;
}
db.close();
console.log(JSON.stringify({ seconds }));
