import { createHash } from "node:crypto";
import type { Vector } from "@plimsoll/core/semantic/vector";
import type { Database } from "better-sqlite3";
import { openCacheDatabase } from "../storage/cache-database.ts";
import { CacheFile } from "../storage/cache-file.ts";
import type { Embedder } from "./embedder.ts";

export const MIGRATIONS = [
  {
    name: "vectors",
    sql: "CREATE TABLE vectors (id INTEGER PRIMARY KEY, key BLOB NOT NULL UNIQUE, vector BLOB NOT NULL) STRICT",
  },
];

/** Past this, the oldest are deleted. */
const MOST_VECTORS = 200_000;

/** Vectors on disk, under a hash of their model and their text. It holds no text, and damage costs only time. */
export class VectorCache {
  readonly #file: CacheFile<Database>;

  constructor(path: string) {
    this.#file = new CacheFile(path, () => openCacheDatabase(path, MIGRATIONS));
  }

  /** Asks the model only for what it has not been asked before. */
  async vectors(embedder: Embedder, texts: string[]): Promise<Vector[]> {
    const keyOf = (text: string): Buffer => createHash("sha256").update(`${embedder.id}\n${text}`).digest();
    const known = new Map<string, Vector>();
    this.#file.useOrRenew((database) => {
      const select = database.prepare<[Buffer], Buffer>("SELECT vector FROM vectors WHERE key = ?").pluck();
      for (const text of texts) {
        const bytes = select.get(keyOf(text));
        if (bytes) known.set(text, new Float32Array(new Uint8Array(bytes).buffer));
      }
    });
    const missing = [...new Set(texts)].filter((text) => !known.has(text));
    if (missing.length > 0) {
      const made = await embedder.embed(missing);
      for (const [index, text] of missing.entries()) known.set(text, made[index] as Vector);
      this.#store(missing.map((text, index) => [keyOf(text), made[index] as Vector]));
    }
    return texts.map((text) => known.get(text) as Vector);
  }

  close(): void {
    this.#file.close();
  }

  #store(rows: [key: Buffer, vector: Vector][]): void {
    this.#file.useOrRenew((database) => {
      const insert = database.prepare("INSERT OR IGNORE INTO vectors (key, vector) VALUES (?, ?)");
      database
        .transaction(() => {
          for (const [key, vector] of rows)
            insert.run(key, Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength));
          database.prepare("DELETE FROM vectors WHERE id <= (SELECT max(id) FROM vectors) - ?").run(MOST_VECTORS);
        })
        .immediate();
    });
  }
}
