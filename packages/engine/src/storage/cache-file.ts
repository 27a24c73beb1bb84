import { statSync } from "node:fs";
import { discardDamaged, explained, isCorruption, type OpenOptions } from "./cache-database.ts";

function inodeOf(path: string): bigint | undefined {
  return statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;
}

/**
 * A connection to a database that may be deleted or damaged at any time. It is opened on first use, and again if the
 * file has been replaced. Its errors name the file.
 */
export class CacheFile<Store extends { close(): unknown }> {
  readonly path: string;
  readonly #open: (options: OpenOptions) => Store;
  readonly #options: OpenOptions;
  #connection: { store: Store; inode: bigint | undefined } | undefined;

  constructor(path: string, open: (options: OpenOptions) => Store, options: OpenOptions = {}) {
    [this.path, this.#open, this.#options] = [path, open, options];
  }

  /** A file that proves corrupt is discarded before the error is thrown, and the next use starts afresh. */
  use<Result>(run: (store: Store) => Result): Result {
    if (this.#connection?.inode !== inodeOf(this.path)) this.close();
    try {
      this.#connection ??= { store: this.#open(this.#options), inode: inodeOf(this.path) };
      return run(this.#connection.store);
    } catch (error) {
      if (isCorruption(error)) {
        // Another process may have replaced it already.
        const isSameFile = inodeOf(this.path) === this.#connection?.inode;
        this.close();
        if (isSameFile) discardDamaged(this.path, error, this.#options);
      }
      throw explained(error, this.path);
    }
  }

  /** For work that is as right on an empty database: if the file proves corrupt, it is done again on a new one. */
  useOrRenew<Result>(run: (store: Store) => Result): Result {
    try {
      return this.use(run);
    } catch (error) {
      if (!isCorruption(error)) throw error;
      return this.use(run);
    }
  }

  close(): void {
    this.#connection?.store.close();
    this.#connection = undefined;
  }
}
