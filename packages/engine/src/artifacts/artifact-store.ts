import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm, stat, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cachePath } from "../storage/cache-location.ts";
import { writeWhole } from "../storage/whole-file.ts";

interface StoredFile {
  path: string;
  bytes: number;
  usedAt: number;
}

function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/**
 * Large texts, each in a file named for its SHA-256. One that cannot be derived from a session, and so has no known
 * hash, is found through a name. Any of it may be deleted at any time, and several processes may share it.
 */
export class ArtifactStore {
  readonly folder: string;

  constructor(agentDir: string) {
    this.folder = cachePath(agentDir, "artifacts");
  }

  /** Stores a text, or repairs its damaged object. Says whether it had to write. */
  async put(text: string, name?: string): Promise<boolean> {
    const hash = sha256(text);
    const isNew = (await this.#read(hash)) === undefined;
    if (isNew) await write(this.#objectPath(hash), text);
    if (name !== undefined) await write(this.#namePath(name), hash);
    return isNew;
  }

  /** Undefined if it is missing or fails its hash. */
  async named(name: string): Promise<string | undefined> {
    const hash = (await readUsed(this.#namePath(name)))?.toString() ?? "";
    return /^[0-9a-f]{64}$/.test(hash) ? this.#read(hash) : undefined;
  }

  /** The size of the object for a text or a name, unchecked. Undefined if there is none. */
  async sizeOf(what: { text: string } | { name: string }): Promise<number | undefined> {
    const hash = "text" in what ? sha256(what.text) : await readFile(this.#namePath(what.name), "utf8").catch(() => "");
    if (!/^[0-9a-f]{64}$/.test(hash)) return undefined;
    return (await stat(this.#objectPath(hash)).catch(() => undefined))?.size;
  }

  async bytes(): Promise<number> {
    return (await this.#files()).reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** Deletes what was used longest ago until the rest fits. */
  async evict(maxBytes: number): Promise<void> {
    let total = 0;
    for (const { path, bytes } of (await this.#files()).sort((a, b) => b.usedAt - a.usedAt)) {
      total += bytes;
      if (total > maxBytes) await rm(path, { force: true });
    }
  }

  async #read(hash: string): Promise<string | undefined> {
    const content = await readUsed(this.#objectPath(hash));
    return content && sha256(content) === hash ? content.toString() : undefined;
  }

  async #files(): Promise<StoredFile[]> {
    const names = await readdir(this.folder, { recursive: true }).catch(() => []);
    const files = names.map(async (name) => {
      const path = join(this.folder, name);
      const stats = await stat(path).catch(() => undefined);
      return stats?.isFile() ? [{ path, bytes: stats.size, usedAt: stats.mtimeMs }] : [];
    });
    return (await Promise.all(files)).flat();
  }

  #objectPath(hash: string): string {
    return join(this.folder, hash.slice(0, 2), hash);
  }

  #namePath(name: string): string {
    return join(this.folder, "names", sha256(name));
  }
}

async function write(path: string, content: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  // An object that a power cut damages fails its hash, so there is no need to wait for the disk.
  writeWhole(path, content, { mode: 0o600, flush: false });
}

/** A file's time says when it was last used, which is what eviction goes by. */
async function readUsed(path: string): Promise<Buffer | undefined> {
  await utimes(path, new Date(), new Date()).catch(() => {});
  return readFile(path).catch(() => undefined);
}
