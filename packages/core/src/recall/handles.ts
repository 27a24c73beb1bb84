import { type Branch, handleOf } from "../history/branch.ts";

const MOST_IN_RANGE = 20;

/** The positions that `#12`, `12` or `#12-15` names. Throws what a model needs to hear to ask again. */
export function positionsOf(branch: Branch, handle: string): number[] {
  const [, first, last = first] = /^#?(\d+)(?:\s*(?:-|–|\.\.)\s*#?(\d+))?$/.exec(handle.trim()) ?? [];
  if (first === undefined) throw new Error("That is not a handle. Give one such as #12, or a range such as #12-15.");
  const [from, to] = [Number(first) - 1, Number(last)];
  if (to <= from) throw new Error("A range starts with its lower handle, as in #12-15.");
  if (from < 0 || to > branch.length) {
    throw new Error(`There is no such message. Handles here run from #1 to ${handleOf(branch.length - 1)}.`);
  }
  if (to - from > MOST_IN_RANGE) throw new Error(`A range holds at most ${MOST_IN_RANGE} messages. Ask for fewer.`);
  return Array.from({ length: to - from }, (_, index) => from + index);
}
