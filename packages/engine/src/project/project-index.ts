import { createHash } from "node:crypto";
import { readdirSync, statSync, utimesSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import type { Declaration, ProjectSource } from "@plimsoll/core/project/source";
import type { Database } from "better-sqlite3";
import { deleteCacheDatabase, type OpenOptions, openCacheDatabase } from "../storage/cache-database.ts";
import { cachePath } from "../storage/cache-location.ts";
import type { Migrations } from "../storage/migrations.ts";
import { linesOfFile, stampOfFile } from "./project-file.ts";

export interface IndexedFile {
  path: string;
  stamp: string;
  /** Undefined for a file that is not text. It is listed only so that it need not be read again. */
  declarations: Declaration[] | undefined;
}

export const MIGRATIONS: Migrations = [
  {
    name: "files and declarations",
    sql: `CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, name TEXT, stamp TEXT NOT NULL);
   CREATE INDEX files_by_name ON files (name);
   CREATE TABLE declarations (
     file INTEGER NOT NULL, name TEXT NOT NULL, owner TEXT NOT NULL,
     start INTEGER NOT NULL, line INTEGER NOT NULL, "end" INTEGER NOT NULL, mark TEXT NOT NULL
   );
   CREATE INDEX declarations_by_name ON declarations (name);
   CREATE INDEX declarations_by_file ON declarations (file);
   CREATE TRIGGER forget_declarations AFTER DELETE ON files BEGIN DELETE FROM declarations WHERE file = old.id; END;`,
  },
];

const DECLARED = `d.name, owner, start, line, "end", mark FROM declarations d JOIN files f ON f.id = d.file`;

/** A name with more declarations than this is taken to have none, which keeps a query's time bounded. */
const MOST_DECLARATIONS = 300;

/** An index that no session has used for this long is deleted. */
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

export function projectIndexFolder(agentDir: string): string {
  return cachePath(agentDir, "projects");
}

export function projectIndexPath(agentDir: string, root: string): string {
  const name = createHash("sha256").update(root).digest("hex").slice(0, 24);
  return join(projectIndexFolder(agentDir), `${name}.db`);
}

/** Marks an index as in use, which a pass that finds no change does not, and deletes the old ones beside it. */
export function pruneBeside(database: string, now: Date): void {
  const folder = dirname(database);
  try {
    utimesSync(database, now, now);
    for (const name of readdirSync(folder).filter((name) => name.endsWith(".db"))) {
      const path = join(folder, name);
      if (now.getTime() - statSync(path).mtimeMs > KEPT_MS) deleteCacheDatabase(path);
    }
  } catch {
    // Another process may be deleting or holding one. A later pass tries again.
  }
}

/** One project's paths, and the names and lines of its declarations. It holds no other text of the files. */
export class ProjectIndex {
  readonly #db: Database;

  constructor(path: string, options?: OpenOptions) {
    this.#db = openCacheDatabase(path, MIGRATIONS, options);
  }

  /** The index joined to the live files. `root` is a real path. */
  source(root: string, maxFileBytes: number): ProjectSource {
    type Found = Declaration & { path: string };
    const files = this.#db.prepare<[string], string>("SELECT path FROM files WHERE name = ?").pluck();
    const named = this.#db.prepare<[string], Found>(
      `SELECT path, ${DECLARED} WHERE d.name = ? LIMIT ${MOST_DECLARATIONS + 1}`,
    );
    const inFile = this.#db.prepare<[string], Declaration>(`SELECT ${DECLARED} WHERE path = ? ORDER BY d.rowid`);
    return {
      filesNamed: (name) => files.all(name),
      declarationsNamed(name): Found[] {
        const found = named.all(name);
        return found.length > MOST_DECLARATIONS ? [] : found.sort((a, b) => +(a.path > b.path) - +(a.path < b.path));
      },
      declarationsIn: (path) => inFile.all(path),
      read(path): string[] | undefined {
        const file = stampOfFile(root, path);
        return file && file.bytes <= maxFileBytes ? linesOfFile(root, path) : undefined;
      },
    };
  }

  stamps(): Map<string, string> {
    return new Map(this.#db.prepare<[], [string, string]>("SELECT path, stamp FROM files").raw().all());
  }

  counts(): { files: number; notText: number; declarations: number } {
    const count = (rows: string): number => Number(this.#db.prepare(`SELECT count(*) FROM ${rows}`).pluck().get());
    const notText = count("files WHERE name IS NULL");
    return { files: count("files") - notText, notText, declarations: count("declarations") };
  }

  /** One short transaction. Whichever process stores a file last, its stamp and its declarations agree. */
  update(stored: readonly IndexedFile[], removed: readonly string[] = []): void {
    const remove = this.#db.prepare("DELETE FROM files WHERE path = ?");
    const addFile = this.#db.prepare("INSERT INTO files (path, name, stamp) VALUES (?, ?, ?)");
    const declare = this.#db.prepare("INSERT INTO declarations VALUES (?, ?, ?, ?, ?, ?, ?)");
    const write = this.#db.transaction(() => {
      for (const path of removed) remove.run(path);
      for (const { path, stamp, declarations } of stored) {
        remove.run(path);
        const file = addFile.run(path, declarations ? posix.basename(path) : null, stamp).lastInsertRowid;
        for (const { name, owner, start, line, end, mark } of declarations ?? []) {
          declare.run(file, name, owner, start, line, end, mark);
        }
      }
    });
    write.immediate();
  }

  close(): void {
    this.#db.close();
  }
}
