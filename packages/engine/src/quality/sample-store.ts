import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Sample } from "@plimsoll/core/quality/journal-scores";
import { emptyTally, sumOfTallies, type Tally } from "@plimsoll/core/quality/tally";
import type { Database } from "better-sqlite3";
import { type OpenOptions, openCacheDatabase, storedJson } from "../storage/cache-database.ts";
import { CacheFile } from "../storage/cache-file.ts";
import type { Migrations } from "../storage/migrations.ts";

export const MIGRATIONS: Migrations = [
  {
    name: "samples",
    sql: "CREATE TABLE samples (id INTEGER PRIMARY KEY, time REAL NOT NULL, model TEXT NOT NULL, tally TEXT NOT NULL) STRICT;",
  },
];

function samplesPath(agentDir: string): string {
  return join(agentDir, "plimsoll", "data", "quality-samples.db");
}

type OnReplaced = OpenOptions["onReplaced"];

/** It runs on Pi's thread, so it throws at once if another process holds the lock. */
function withSamples<Result>(agentDir: string, onReplaced: OnReplaced, use: (db: Database) => Result): Result {
  const path = samplesPath(agentDir);
  const options = { lockWaitMs: 0, keepsDamaged: true, onReplaced };
  const file = new CacheFile(path, (how) => openCacheDatabase(path, MIGRATIONS, how), options);
  try {
    return file.useOrRenew(use);
  } finally {
    file.close();
  }
}

/** Keeps the newest `most`, over all sessions. A sample names no session or project. */
export function storeSamples(
  agentDir: string,
  samples: readonly Sample[],
  most: number,
  onReplaced?: OnReplaced,
): void {
  withSamples(agentDir, onReplaced, (db) => {
    const insert = db.prepare("INSERT INTO samples (time, model, tally) VALUES (?, ?, ?)");
    db.transaction(() => {
      for (const { time, model, tally } of samples) insert.run(time, model, JSON.stringify(tally));
      db.prepare("DELETE FROM samples WHERE id <= (SELECT max(id) FROM samples) - ?").run(most);
    }).immediate();
  });
}

/** The sum of the stored samples. With none, it makes no file. */
export function storedTally(agentDir: string, onReplaced?: OnReplaced): Tally {
  if (!existsSync(samplesPath(agentDir))) return emptyTally();
  return withSamples(agentDir, onReplaced, (db) =>
    sumOfTallies(
      db
        .prepare<[], string>("SELECT tally FROM samples")
        .pluck()
        .all()
        .map(storedJson<Tally>),
    ),
  );
}
