import { realpathSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve, sep } from "node:path";
import { sum } from "@plimsoll/core/usage/apportion";
import { cacheDatabasePath } from "@plimsoll/engine/storage/cache-location";
import { agentDir, listSessionFiles, type SessionFile, type Surroundings } from "@plimsoll/pi/locations";
import type { StatusView } from "../api/library-views.ts";
import { Lane } from "../workers/lane.ts";
import type { SessionTarget } from "../workers/session-queries.ts";
import type { Runner } from "../workers/tasks.ts";
import { type Shelf, sessionKey } from "./listed-session.ts";
import type { Scan } from "./scan.ts";

/** Files are listed a few megabytes to a task and a transaction. */
const BATCH_BYTES = 4 * 1024 * 1024;
/** Less than this is read before another thread could start. */
const BYTES_PER_THREAD = 32 * 1024 * 1024;
const MOST_THREADS = 4;

export type Progress = NonNullable<StatusView["indexing"]>;

export interface LibraryOptions {
  around: Surroundings;
  workerFile: string | URL;
  samplesDir: string;
  /** Runs queries. */
  reader: Runner;
  /** Runs indexing and the scans that lead to it, so that no query waits for them. More threads join it to list a large archive. */
  indexer: Runner;
  onProgress(progress: Progress): void;
}

function batchesOf(files: Scan["stale"]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const { path, size } of files) {
    if (room <= 0) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(path);
    room -= Math.max(size, BATCH_BYTES / 200);
  }
  return batches;
}

function bytesIn(files: readonly { size: number }[]): number {
  return sum(files.map(({ size }) => size));
}

/** The sessions in Pi's folders and in whatever the user opened, and the work of keeping their index up to date. */
export class Library {
  readonly database: string;
  readonly #options: LibraryOptions;
  readonly #opened = new Map<string, SessionFile[]>();
  /** Finding a key's file hashes every path, and a scrub asks for the same one on each frame. */
  readonly #foundPaths = new Map<string, string>();
  readonly #helpers = new Set<Lane>();
  #scan: Scan = { sources: [], paths: [], stale: [], unsearchable: [], version: "" };
  #revision = 0;
  #textTotal = 0;

  constructor(options: LibraryOptions) {
    this.#options = options;
    this.database = cacheDatabasePath(agentDir(options.around));
  }

  get status(): Pick<StatusView, "revision" | "sources"> {
    return { revision: this.#revision, sources: this.#scan.sources };
  }

  get shelf(): Shelf {
    const opened = [...this.#opened.values()].flat().map(({ path }) => path);
    const paths = [...new Set([...this.#scan.paths, ...opened])];
    const samplesDir = realPathOf(this.#options.samplesDir);
    return { database: this.database, paths, samples: paths.filter((path) => path.startsWith(samplesDir + sep)) };
  }

  /** The listed file that a key names, if any. */
  find(key: string): SessionTarget | null {
    const { paths, samples } = this.shelf;
    const path = this.#foundPaths.get(key) ?? paths.find((candidate) => sessionKey(candidate) === key);
    if (!path || !paths.includes(path)) return null;
    this.#foundPaths.set(key, path);
    return { key, path, synthetic: samples.includes(path), agentDir: agentDir(this.#options.around) };
  }

  /** Adds a file or folder to the sources, and returns the session files in it. It does not read them. */
  open(given: string): SessionFile[] {
    const path = resolve(this.#options.around.cwd, given);
    const files = listSessionFiles([path]);
    if (files.length === 0) {
      throw new Error(realPathOf(path) ? `There is no session file (.jsonl) in ${path}.` : `${path} does not exist.`);
    }
    this.#opened.set(path, files);
    return files;
  }

  /** Lists a few files ahead of whatever else is waiting. Large ones take their turn. */
  async listFirst(files: readonly SessionFile[]): Promise<void> {
    if (bytesIn(files) > BYTES_PER_THREAD) return;
    await this.#options.reader.run(
      "listFiles",
      this.database,
      files.map(({ path }) => path),
    );
    this.#revision++;
  }

  async scan(runner = this.#options.indexer): Promise<Scan> {
    const scan = await runner.run("scan", this.database, this.#options.around, [...this.#opened.keys()]);
    if (scan.version !== this.#scan.version) this.#revision++;
    this.#scan = scan;
    return scan;
  }

  /** Brings the list level with the disk, or `only` one file's row of it. */
  async list(only?: string): Promise<void> {
    let scan = await this.scan();
    // Listing a session can reveal a project that has a folder of its own.
    for (let seen = 0; scan.stale.length > 0 && scan.sources.length > seen; scan = await this.scan()) {
      seen = scan.sources.length;
      await this.#listStale(scan.stale.filter(({ path }) => only === undefined || path === only));
    }
  }

  /** Makes listed sessions searchable, newest first, until `stop` says so. Returns whether all of them are. */
  async indexText({ only, stop }: { only?: string; stop?: () => boolean } = {}): Promise<boolean> {
    let pending = this.#scan.unsearchable.filter((path) => only === undefined || path === only);
    this.#textTotal = Math.max(this.#textTotal, pending.length);
    while (pending.length > 0 && !stop?.()) {
      pending = await this.#options.indexer.run("indexText", this.database, pending);
      this.#revision++;
      const total = this.#textTotal;
      if (pending.length > 0) this.#options.onProgress({ phase: "text", done: total - pending.length, total });
    }
    if (pending.length === 0) this.#textTotal = 0;
    return pending.length === 0;
  }

  async stopHelpers(): Promise<void> {
    const helpers = [...this.#helpers];
    this.#helpers.clear();
    await Promise.all(helpers.map((helper) => helper.stop()));
  }

  async #listStale(stale: Scan["stale"]): Promise<void> {
    const batches = batchesOf(stale);
    const threads = Math.min(availableParallelism(), MOST_THREADS, batches.length, bytesIn(stale) / BYTES_PER_THREAD);
    while (this.#helpers.size + 2 <= threads) this.#helpers.add(new Lane(this.#options.workerFile));
    let done = 0;
    const work = async (runner: Runner): Promise<void> => {
      for (let batch = batches.shift(); batch; batch = batches.shift()) {
        await runner.run("listFiles", this.database, batch);
        done += batch.length;
        this.#revision++;
        if (done < stale.length) this.#options.onProgress({ phase: "listing", done, total: stale.length });
      }
    };
    try {
      // A helper has a second task in hand, so that it does not idle while its reply waits to be read.
      await Promise.all([this.#options.indexer, ...this.#helpers, ...this.#helpers].map(work));
    } finally {
      batches.length = 0;
      await this.stopHelpers();
    }
  }
}

function realPathOf(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch {
    return null;
  }
}
