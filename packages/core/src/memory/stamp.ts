import { type Change, EVENT_VERSION, type MemoryEvent } from "./event.ts";
import type { Kind } from "./record.ts";
import type { MemoryState } from "./reducer.ts";

export interface Stamper {
  now(): number;
  /** At least 16 random hexadecimal digits. */
  randomId(): string;
}

/** Such as `p-3fa9c1d2e7`: short enough for a user or a model to repeat. */
export function newRecordId(kind: Kind, { randomId }: Stamper): string {
  return `${kind[0]}-${randomId().slice(0, 10)}`;
}

/** A change always comes after the last one to its record, whatever the clock says. */
export function stamp(changes: readonly Change[], { records }: MemoryState, stamper: Stamper): MemoryEvent[] {
  const now = stamper.now();
  return changes.map((change) => ({
    v: EVENT_VERSION,
    id: stamper.randomId(),
    at: Math.max(now, (records.get(change.target)?.changedAt ?? 0) + 1),
    ...change,
  }));
}
