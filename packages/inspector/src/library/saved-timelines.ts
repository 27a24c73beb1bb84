/** A long session takes a second or more to read. Its first screen is worked out in the background, and kept. */

import { statSync } from "node:fs";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { journalPath } from "@plimsoll/engine/plans/journal-file";
import { withheldEntries } from "@plimsoll/engine/removal/withheld-entries";
import { writeWhole } from "@plimsoll/engine/storage/whole-file";
import { catalogueFiles } from "@plimsoll/pi/catalogue/catalogue-files";
import type { SessionRow } from "../api/library-views.ts";
import { Lane } from "../workers/lane.ts";
import type { SessionTarget } from "../workers/session-queries.ts";

/** A shorter session opens at once anyway. A longer one takes too much memory to read unasked. */
export const SAVED_ENTRIES = { fewest: 2000, most: 100_000 };
const MOST_SAVED = 50;

export function timelinesFolder(database: string): string {
  return join(dirname(database), "timelines");
}

/** A value that changes whenever the file does. Null if there is no such file. */
export function stampOf(path: string | URL): string | null {
  const file = statSync(path, { throwIfNoEntry: false });
  return file ? `${file.size} ${file.ctimeMs}` : null;
}

/** The files that an answer came from, as they stood. */
type Sources = { path: string; stamp: string | null }[];

/** A saved file's first line. The answer is its second, and is passed on unparsed, so only a checksum shows damage. */
interface Heading {
  sources: Sources;
  checksum: number;
}

/** Answers to the `session` query for the branch that Pi would resume, as JSON. */
export class SavedTimelines {
  readonly #database: string;
  readonly #folder: string;
  /** Each build has its own answers. */
  readonly #build: string;
  readonly #lane: Lane;

  constructor(database: string, workerFile: string | URL) {
    this.#database = database;
    this.#folder = timelinesFolder(database);
    this.#build = crc32(`${workerFile} ${stampOf(workerFile)}`).toString(16);
    this.#lane = new Lane(workerFile);
  }

  /** Null if there is none, or it is stale or damaged. */
  async read({ key }: SessionTarget): Promise<string | null> {
    try {
      const [heading = "", answer = ""] = (await readFile(this.#fileOf(key), "utf8")).split("\n");
      const { sources, checksum }: Heading = JSON.parse(heading);
      const isFresh = sources.every(({ path, stamp }) => stampOf(path) === stamp);
      return isFresh && crc32(answer) === checksum ? answer : null;
    } catch {
      return null;
    }
  }

  /** Saves what is missing for the newest long sessions, and deletes the rest. It runs once, and then stops. */
  async update(rows: readonly SessionRow[], find: (key: string) => SessionTarget | null): Promise<void> {
    // A saved title or label could repeat words that were removed from memory.
    const withheld = new Set(withheldEntries(this.#database).map(({ sessionId }) => sessionId));
    const long = rows
      .filter(({ id }) => !withheld.has(id))
      .filter(({ entries }) => entries >= SAVED_ENTRIES.fewest && entries <= SAVED_ENTRIES.most)
      .slice(0, MOST_SAVED);
    const wanted = new Set(long.map(({ key }) => this.#fileOf(key)));
    try {
      for (const name of await readdir(this.#folder).catch(() => [])) {
        if (!wanted.has(join(this.#folder, name))) await rm(join(this.#folder, name), { force: true, recursive: true });
      }
      for (const { key, id } of long) {
        const target = find(key);
        // One that cannot be saved is read when it is opened, which also reports the cause.
        if (target && !(await this.read(target))) await this.#save(target, id).catch(() => {});
      }
    } finally {
      await this.stop();
    }
  }

  stop(): Promise<void> {
    return this.#lane.stop();
  }

  async #save(target: SessionTarget, sessionId: string): Promise<void> {
    const { key, path, agentDir } = target;
    const paths = [path, journalPath(agentDir, sessionId), ...Object.values(catalogueFiles(agentDir))];
    const sources: Sources = paths.map((source) => ({ path: source, stamp: stampOf(source) }));
    const answer = await this.#lane.run("answerSessionQuery", "session", { key }, target);
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    const heading: Heading = { sources, checksum: crc32(answer) };
    writeWhole(this.#fileOf(key), `${JSON.stringify(heading)}\n${answer}`, { mode: 0o600 });
  }

  #fileOf(key: string): string {
    return join(this.#folder, `${key}-${this.#build}.jsonl`);
  }
}
