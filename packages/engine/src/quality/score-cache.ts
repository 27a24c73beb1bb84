import type { Database } from "better-sqlite3";
import { isLocked, openCacheDatabase } from "../storage/cache-database.ts";
import { CacheFile } from "../storage/cache-file.ts";
import { cachePath } from "../storage/cache-location.ts";
import type { Migrations } from "../storage/migrations.ts";

export const MIGRATIONS: Migrations = [
  {
    name: "scores",
    sql: `
      CREATE TABLE scores (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        key TEXT NOT NULL UNIQUE,
        stamp TEXT NOT NULL,
        score TEXT NOT NULL
      ) STRICT;
    `,
  },
];

/** About 50 MB. Past it, those saved longest ago go. */
const MOST_ROWS = 50_000;

/** Another writer takes a millisecond or so. */
const LOCK_WAIT_MS = 2000;

/** `key` names what was scored and how; `stamp` the state of all that the score came from. */
export interface ScoreSlot {
  key: string;
  stamp: string;
}

export function scoreCachePath(agentDir: string): string {
  return cachePath(agentDir, "quality.db");
}

/** Scores that were worked out before. It only saves time, so a fault in it is a miss, and never an error. */
export class ScoreCache<Score> {
  readonly #file: CacheFile<Database>;

  constructor(agentDir: string) {
    const path = scoreCachePath(agentDir);
    this.#file = new CacheFile(path, () => openCacheDatabase(path, MIGRATIONS, { lockWaitMs: LOCK_WAIT_MS }));
  }

  read({ key, stamp }: ScoreSlot): Score | undefined {
    return this.#use((db) => {
      const score = db.prepare("SELECT score FROM scores WHERE key = ? AND stamp = ?").pluck().get(key, stamp);
      return typeof score === "string" ? JSON.parse(score) : undefined;
    });
  }

  write({ key, stamp }: ScoreSlot, score: Score): void {
    this.#use((db) => {
      const insert = db.prepare("INSERT OR REPLACE INTO scores (key, stamp, score) VALUES (?, ?, ?)");
      const { lastInsertRowid } = insert.run(key, stamp, JSON.stringify(score));
      db.prepare("DELETE FROM scores WHERE id <= ?").run(Number(lastInsertRowid) - MOST_ROWS);
    });
  }

  close(): void {
    this.#file.close();
  }

  #use<Result>(use: (db: Database) => Result): Result | undefined {
    try {
      return this.#file.use((db) => {
        try {
          return use(db);
        } catch (error) {
          // Else each session of a report would wait again.
          if (isLocked(error)) db.pragma("busy_timeout = 0");
          throw error;
        }
      });
    } catch {
      return undefined;
    }
  }
}
