import type { Migrations } from "../storage/migrations.ts";

export const MIGRATIONS: Migrations = [
  {
    name: "sessions, entries and their text",
    sql: `
      -- A file that is rewritten gets a new id, and none is used twice, so stale work cannot land on it.
      CREATE TABLE sessions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        path TEXT NOT NULL UNIQUE,
        stamp TEXT NOT NULL,
        size INTEGER NOT NULL,
        checksum INTEGER NOT NULL,
        entries INTEGER NOT NULL,
        searchable_entries INTEGER NOT NULL DEFAULT 0,
        summary TEXT NOT NULL
      ) STRICT;

      CREATE TABLE listings (
        session INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
        spend BLOB NOT NULL,
        cursor TEXT NOT NULL
      ) STRICT;

      -- An id is its session's id and the entry's place in the file, so a session's rows are one range.
      CREATE TABLE entries (
        id INTEGER PRIMARY KEY,
        entry_id TEXT NOT NULL,
        offset INTEGER NOT NULL,
        length INTEGER NOT NULL
      ) STRICT;

      CREATE VIRTUAL TABLE entry_text USING fts5 (
        text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
      );
      INSERT INTO entry_text (entry_text, rank) VALUES ('hashsize', 16777216), ('automerge', 8);
    `,
  },
];
