// What can become of an SQLite file.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import Sqlite from "better-sqlite3";

export const execute = (path: string, sql: string) => void new Sqlite(path).exec(sql).close();
const overwrite = (path: string, byte: number, from: number, to?: number) =>
  writeFileSync(path, readFileSync(path).fill(byte, from, to));

/** Only a query that uses this table or index then meets the damage. */
export function garble(path: string, name: string) {
  const db = new Sqlite(path);
  const size = db.pragma("page_size", { simple: true });
  const page = db.prepare("SELECT rootpage FROM sqlite_schema WHERE name = ?").pluck().get(name);
  db.close();
  overwrite(path, 120, (page - 1) * size, page * size);
}

export const corrupt = {
  "not a database": (path: string) => overwrite(path, 120, 0),
  "garbled past its first page": (path: string) => overwrite(path, 120, 4096),
  "cut short": (path: string) => writeFileSync(path, readFileSync(path).subarray(0, 5000)),
};

export const unusable = {
  "a folder": {
    cause: /unable to open/,
    make(path: string) {
      rmSync(path);
      mkdirSync(path);
    },
  },
  // A write version above 2 stops root too.
  "read-only": { cause: /readonly/, make: (path: string) => overwrite(path, 3, 18, 19) },
  "of a newer schema": {
    cause: /newer Plimsoll/,
    make: (path: string) => execute(path, "INSERT INTO migrations (name, checksum) VALUES ('future', '')"),
  },
};
