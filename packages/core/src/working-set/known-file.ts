import { type Quote, sliceRope, splitLines, textOfRope } from "../history/quote.ts";
import type { FilePath, Passage } from "./file-event.ts";
import {
  agrees,
  type Fragment,
  isDistinctive,
  type Line,
  lineOf,
  offsetByText,
  overlapOf,
  placesOf,
  withoutCopies,
} from "./fragment.ts";

/** Searches can leave a file in many scraps, and each new passage is compared with them all. The oldest go. */
const MOST_FRAGMENTS = 64;

interface Match {
  fragment: Fragment;
  index: number;
}

/**
 * The latest known text of one file, merged from reads, searches, writes and edits. Times are positions in the branch;
 * -1 is never.
 */
export class KnownFile {
  path: FilePath;
  /** The one seen last comes last. */
  fragments: Fragment[] = [];
  /** Lines last seen before this may have changed since. */
  changedAt = -1;
  /** Line numbers from before this may be off. */
  shiftedAt = -1;
  /** When the model last chose this file, and when a search of many files last showed some of it. */
  usedAt = -1;
  matchedAt = -1;
  /** When it was last edited or written. */
  modifiedAt = -1;
  /** Whether its one fragment is all of it. */
  whole = false;

  constructor(path: FilePath) {
    this.path = path;
  }

  mayHaveChanged(at: number): void {
    this.changedAt = at;
    this.shiftedAt = at;
  }

  /** A command may change a file that it has itself just written or shown, so that text counts as from before it. */
  changedBy(at: number): void {
    this.mayHaveChanged(at);
    if (Math.max(this.usedAt, this.matchedAt) < at) return;
    for (const fragment of this.fragments) {
      fragment.numberedAt = Math.min(fragment.numberedAt, at - 1);
      for (const line of fragment.lines) line.seenAt = Math.min(line.seenAt, at - 1);
    }
  }

  isExact(fragment: Fragment): boolean {
    return fragment.start !== undefined && fragment.numberedAt >= this.shiftedAt;
  }

  see({ start, lines: quotes }: Passage, whole: boolean, at: number): void {
    const lines = quotes.map((line) => lineOf([line], at));
    const fragment = { start, numberedAt: at, lines };
    if (whole) {
      this.#recallEdits(lines);
      [this.fragments, this.whole] = [[fragment], true];
    } else this.#merge(fragment, at);
  }

  edit(oldText: Quote, newText: Quote, at: number): void {
    const oldLines = splitLines(oldText).map((line) => textOfRope([line]));
    // One call's replacements all refer to the text before it, so what the call has already written is tried last.
    const { fragment, index } =
      this.#find(oldLines, (line) => line.editedAt < at) ?? this.#find(oldLines) ?? this.#learn(oldText, oldLines, at);
    const replaced = fragment.lines.slice(index, index + oldLines.length);
    const [first, last] = [replaced[0] as Line, replaced.at(-1) as Line];
    const [opening = "", closing = ""] = [oldLines[0], oldLines.at(-1)];
    const from = oldLines.length > 1 ? first.text.length - opening.length : first.text.indexOf(opening);
    const to = (oldLines.length > 1 ? 0 : from) + closing.length;
    const replacement = splitLines(newText).map((line, number, all) => {
      const [isFirst, isLast] = [number === 0, number === all.length - 1];
      const rope = [
        ...(isFirst ? sliceRope(first.rope, 0, from) : []),
        line,
        ...(isLast ? sliceRope(last.rope, to) : []),
      ];
      // What the edit did not quote of its first and last lines is no fresher than it was.
      const isDoubtful =
        (isFirst && from > 0 && first.seenAt < this.changedAt) ||
        (isLast && to < last.text.length && last.seenAt < this.changedAt);
      return lineOf(
        rope,
        isDoubtful ? Math.min(first.seenAt, last.seenAt) : at,
        at,
        (isFirst && first.partial) || (isLast && last.partial),
      );
    });
    fragment.lines = fragment.lines.slice(0, index).concat(replacement, fragment.lines.slice(index + oldLines.length));
    this.#shiftAfter(fragment, replacement.length - oldLines.length, at);
    this.fragments = this.fragments.flatMap((other) =>
      other === fragment || (this.isExact(other) && this.isExact(fragment)) ? other : withoutCopies(other, replaced),
    );
  }

  /** Reading a file again must not erase where it was being edited. */
  #recallEdits(lines: Line[]): void {
    if (this.modifiedAt < 0) return;
    const edited = new Map<string, number>();
    for (const line of this.fragments.flatMap((fragment) => fragment.lines)) {
      if (line.editedAt >= 0 && isDistinctive(line)) edited.set(line.text, line.editedAt);
    }
    for (const line of lines) line.editedAt = edited.get(line.text) ?? -1;
  }

  /** Old text may start and end inside a line. */
  #find(wanted: string[], allows: (line: Line) => boolean = () => true): Match | undefined {
    const end = wanted.length - 1;
    const fits = ({ text }: Line, part: string, at: number): boolean => {
      if (end === 0) return text.includes(part);
      if (at === 0) return text.endsWith(part);
      return at === end ? text.startsWith(part) : text === part;
    };
    for (const fragment of this.fragments.toReversed()) {
      const { lines } = fragment;
      for (let index = 0; index + end < lines.length; index++) {
        const isHere = wanted.every(
          (part, at) => fits(lines[index + at] as Line, part, at) && allows(lines[index + at] as Line),
        );
        if (isHere) return { fragment, index };
      }
    }
    return undefined;
  }

  /** The edit succeeded, so its old text was in the file even if we had not seen all of it. */
  #learn(oldText: Quote, oldLines: string[], at: number): Match {
    if (this.whole) this.mayHaveChanged(at);
    const lines = splitLines(oldText).map((line, index) =>
      lineOf([line], at, -1, index === 0 || index === oldLines.length - 1),
    );
    const fragment = { start: undefined, numberedAt: -1, lines };
    this.#merge({ ...fragment, lines: lines.slice() }, at);
    const match = this.#find(oldLines);
    if (!match) this.fragments.push(fragment);
    return match ?? { fragment, index: 0 };
  }

  #shiftAfter(edited: Fragment, lines: number, at: number): void {
    if (lines === 0) return;
    if (!this.isExact(edited)) this.shiftedAt = at;
    for (const other of this.fragments) {
      if (other.start !== undefined && other.start > (edited.start ?? other.start))
        other.start = Math.max(1, other.start + lines);
    }
  }

  /** Joins a new passage with all that it overlaps. Where they disagree the new one wins, and the file has changed. */
  #merge(added: Fragment, at: number): void {
    const places = placesOf(added.lines);
    const size = added.lines.length;
    const kept: Fragment[] = [];
    let [before, after]: [Line[], Line[]] = [[], []];
    for (const old of this.fragments) {
      const offset =
        this.isExact(old) && this.isExact(added) ? offsetByNumber(old, added) : offsetByText(old, added, places);
      if (offset === undefined) {
        kept.push(old);
        continue;
      }
      const [head, tail] = [old.lines.slice(0, Math.max(0, -offset)), old.lines.slice(Math.max(0, size - offset))];
      if (agrees(old, added, offset)) {
        const isSure = overlapOf(old, added, offset) === size || overlapOf(old, added, offset) < old.lines.length;
        if (
          isSure &&
          old.start !== undefined &&
          (added.start === undefined || (this.isExact(old) && !this.isExact(added)))
        ) {
          [added.start, added.numberedAt] = [old.start - offset, old.numberedAt];
        }
        added.lines = added.lines.map((line, index) => withHistory(line, old.lines[index - offset]));
        if (head.length > before.length) before = head;
        if (tail.length > after.length) after = tail;
      } else {
        this.mayHaveChanged(at);
        const rest = old.start === undefined ? undefined : old.start + old.lines.length - tail.length;
        kept.push({ ...old, lines: head }, { ...old, start: rest, lines: tail });
      }
    }
    const start = added.start === undefined ? undefined : Math.max(1, added.start - before.length);
    kept.push({ ...added, start, lines: before.concat(added.lines, after) });
    this.fragments = kept.filter((fragment) => fragment.lines.length > 0).slice(-MOST_FRAGMENTS);
    this.whole &&= this.fragments.length === 1;
  }
}

/** Fragments that overlap are joined, and so are neighbours, unless a line between them is known only in part. */
function offsetByNumber(old: Fragment, added: Fragment): number | undefined {
  const offset = (old.start ?? 0) - (added.start ?? 0);
  const overlap = overlapOf(old, added, offset);
  const [first, second] = offset < 0 ? [old, added] : [added, old];
  const isSeamless = !first.lines.at(-1)?.partial && !second.lines[0]?.partial;
  return overlap > 0 || (overlap === 0 && isSeamless) ? offset : undefined;
}

function withHistory(line: Line, known: Line | undefined): Line {
  if (!known) return line;
  return line.partial && (!known.partial || known.text.length > line.text.length)
    ? known
    : { ...line, editedAt: known.editedAt };
}
