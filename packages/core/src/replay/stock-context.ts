import type { Branch } from "../history/branch.ts";
import { baselineDrop } from "../planner/account.ts";
import { COLD_CALIBRATION, tokensOf } from "../tokens/calibration.ts";

/** Pi shows its summariser the first 2,000 characters of each tool result. */
const SUMMARISED_RESULT_TOKENS = 600;

/** What a runtime with no planner has compacted away by itself, since the compaction that the user last asked for. */
export class StockContext {
  dropped = 0;
  #compactionAt = -1;
  /** The position of the first message that it has not summarised. */
  #keptFrom = 0;

  /** Compacts if a request of `tokens`, with nothing dropped, calls for it. Returns the size of the summary call. */
  prepare(branch: Branch, tokens: number, window: number): number {
    if (branch.compactionAt !== this.#compactionAt) {
      const compaction = branch.at(branch.compactionAt);
      const keptFromId = compaction.role === "note" ? compaction.keptFromId : undefined;
      this.#keptFrom = branch.positionOf(keptFromId ?? "") ?? branch.compactionAt;
      [this.#compactionAt, this.dropped] = [branch.compactionAt, 0];
    }
    const before = this.dropped;
    this.dropped = baselineDrop(before, tokens, window);
    if (this.dropped === before) return 0;

    const sizeOf = (from: number, to: number): number => tokensOf(branch.measure(from, to), COLD_CALIBRATION);
    let summarised = 0;
    for (; sizeOf(this.#keptFrom, branch.length) > tokens - this.dropped; this.#keptFrom++) {
      const size = sizeOf(this.#keptFrom, this.#keptFrom + 1);
      summarised += branch.at(this.#keptFrom).role === "toolResult" ? Math.min(size, SUMMARISED_RESULT_TOKENS) : size;
    }
    return summarised;
  }
}
