import { createHash } from "node:crypto";
import type { Database } from "better-sqlite3";

/** A schema's steps, oldest first. Once released, a step is never edited: a change is a new step. */
export type Migrations = readonly { name: string; sql: string }[];

/** The database was migrated by steps that differ from ours, so its tables cannot be trusted. */
export class SchemaMismatchError extends Error {}

interface AppliedStep {
  name: string;
  checksum: string;
}

export function checksumOf(sql: string): string {
  return createHash("sha256").update(sql).digest("hex");
}

function appliedSteps(db: Database): AppliedStep[] {
  if (!db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'migrations'").get()) return [];
  return db.prepare<[], AppliedStep>("SELECT name, checksum FROM migrations ORDER BY version").all();
}

function pendingSteps(db: Database, migrations: Migrations): Migrations {
  const applied = appliedSteps(db);
  const newest = applied.at(-1);
  if (newest && applied.length > migrations.length) {
    throw new Error(
      `${db.name} has schema ${applied.length} ("${newest.name}") from a newer Plimsoll; this one knows ` +
        `schema ${migrations.length}. Update Plimsoll, or delete the file to start it afresh.`,
    );
  }
  const altered = applied.find((step, index) => step.checksum !== checksumOf(migrations[index]?.sql ?? ""));
  if (altered) throw new SchemaMismatchError(`its migration "${altered.name}" is not the one expected`);
  return migrations.slice(applied.length);
}

export function migrate(db: Database, migrations: Migrations): void {
  if (pendingSteps(db, migrations).length === 0) return;
  db.transaction(() => {
    db.exec("CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY, name TEXT, checksum TEXT) STRICT");
    // Asked again under the lock, since another process may have got here first.
    for (const { name, sql } of pendingSteps(db, migrations)) {
      db.exec(sql);
      db.prepare("INSERT INTO migrations (name, checksum) VALUES (?, ?)").run(name, checksumOf(sql));
    }
  }).immediate();
}
