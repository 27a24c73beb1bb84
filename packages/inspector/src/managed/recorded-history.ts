import { BranchHistory } from "@plimsoll/pi/session/branch-history";
import type { OpenSession } from "../session/open-session.ts";
import type { EntryRecord } from "../session/open-session-records.ts";

/**
 * A branch's history as the extension held it at some entry: with the edits made by then, and none made later. This is
 * the one place where the inspector builds a history to plan or render from.
 */
export class RecordedHistory {
  readonly #session: OpenSession;
  #history = new BranchHistory();
  /** How many entries of the path it has read, and the last of them. */
  #count = 0;
  #lastId: string | undefined;

  constructor(session: OpenSession) {
    this.#session = session;
  }

  /** The history after a path's first `count` entries. Going on down the same path reads only what is new. */
  after(path: readonly EntryRecord[], count: number): BranchHistory {
    if (count < this.#count || path[this.#count - 1]?.id !== this.#lastId) {
      [this.#history, this.#count] = [new BranchHistory(), 0];
    }
    for (const entry of this.#session.load(path.slice(this.#count, count))) this.#history.add(entry);
    [this.#count, this.#lastId] = [count, path[count - 1]?.id];
    return this.#history;
  }
}
