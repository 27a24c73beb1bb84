import { type Quote, type Rope, sliceRope, splitLines, textOfRope } from "../history/quote.ts";
import type { FilePath, Passage } from "./file-event.ts";

/** Times are positions in the branch; -1 is never. */
export interface Line {
  text: string;
  rope: Rope;
  /** When it was last shown or written. */
  seenAt: number;
  editedAt: number;
}

/** Consecutive known lines. */
export interface Fragment {
  /** The first line's number, if it was ever known. */
  start: number | undefined;
  /** When `start` was last certain. */
  numberedAt: number;
  lines: Line[];
}

/** A line this long is unlikely to stand twice in a file, so it can place a passage that has no line numbers. */
const DISTINCTIVE_LENGTH = 12;

/** The latest known text of one file, merged from reads, searches, writes and edits. No line is held twice. */
export class KnownFile {
  path: FilePath;
  fragments: Fragment[] = [];
  /** Lines last seen before this position may have changed since. */
  changedAt = -1;
  /** Line numbers from before this position may be off. */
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

  isExact(fragment: Fragment): boolean {
    return fragment.start !== undefined && fragment.numberedAt >= this.shiftedAt;
  }

  see(passage: Passage, whole: boolean, at: number): void {
    const lines = passage.lines.map((line) => lineOf([line], at, -1));
    const fragment = { start: passage.start, numberedAt: at, lines };
    if (this.modifiedAt >= 0) this.#recallEdits(lines);
    if (whole) this.fragments = [fragment];
    else this.#merge(fragment, at);
    this.whole = whole || (this.whole && this.fragments.length === 1);
  }

  edit(oldText: Quote, newText: Quote, at: number): void {
    const oldLines = splitLines(oldText).map((line) => textOfRope([line]));
    // The edit succeeded, so its old text was in the file even if we had not seen all of it.
    const { fragment, index } = this.#find(oldLines) ?? this.#learnOldText(oldText, oldLines, at);
    const [first, last] = [fragment.lines[index] as Line, fragment.lines[index + oldLines.length - 1] as Line];
    const from =
      oldLines.length > 1 ? first.text.length - (oldLines[0] ?? "").length : first.text.indexOf(oldLines[0] ?? "");
    const to = (oldLines.length > 1 ? 0 : from) + (oldLines.at(-1) ?? "").length;
    const replacement = splitLines(newText).map((line, number, all) => {
      const before = number === 0 ? sliceRope(first.rope, 0, from) : [];
      const after = number === all.length - 1 ? sliceRope(last.rope, to) : [];
      return lineOf([...before, line, ...after], at, at);
    });
    fragment.lines = fragment.lines.slice(0, index).concat(replacement, fragment.lines.slice(index + oldLines.length));
    this.#shiftAfter(fragment, replacement.length - oldLines.length, at);
  }

  /** Reading a file again must not erase where it was being edited. */
  #recallEdits(lines: Line[]): void {
    const edited = new Map<string, number>();
    for (const fragment of this.fragments) {
      for (const line of fragment.lines)
        if (line.editedAt >= 0 && isDistinctive(line)) edited.set(line.text, line.editedAt);
    }
    for (const line of lines) line.editedAt = Math.max(line.editedAt, edited.get(line.text) ?? -1);
  }

  /** Old text may start and end inside a line. */
  #find(wanted: string[]): { fragment: Fragment; index: number } | undefined {
    const end = wanted.length - 1;
    const fits = (text: string, part: string, at: number): boolean =>
      end === 0
        ? text.includes(part)
        : at === 0
          ? text.endsWith(part)
          : at === end
            ? text.startsWith(part)
            : text === part;
    for (const fragment of this.fragments) {
      for (let index = 0; index + end < fragment.lines.length; index++) {
        if (wanted.every((part, at) => fits((fragment.lines[index + at] as Line).text, part, at)))
          return { fragment, index };
      }
    }
    return undefined;
  }

  #learnOldText(oldText: Quote, oldLines: string[], at: number): { fragment: Fragment; index: number } {
    if (this.whole) this.mayHaveChanged(at);
    this.see({ lines: splitLines(oldText) }, false, at);
    const found = this.#find(oldLines);
    if (!found) throw new Error("A merged passage lost lines.");
    return found;
  }

  #shiftAfter(edited: Fragment, lines: number, at: number): void {
    if (lines === 0) return;
    if (!this.isExact(edited)) this.shiftedAt = at;
    for (const other of this.fragments) {
      if (other.start !== undefined && other.start > (edited.start ?? other.start)) other.start += lines;
    }
  }

  /** Joins a new passage with all that it overlaps. Where they disagree the new one wins, and the file has changed. */
  #merge(added: Fragment, at: number): void {
    const places = placesOf(added.lines);
    const size = added.lines.length;
    const kept: Fragment[] = [];
    let before: Line[] = [];
    let after: Line[] = [];
    for (const old of this.fragments) {
      const byNumber = added.start === undefined || old.start === undefined ? undefined : old.start - added.start;
      const bothExact = this.isExact(old) && this.isExact(added);
      const touches = bothExact && byNumber !== undefined && byNumber <= size && byNumber + old.lines.length >= 0;
      const apart = bothExact && !touches;
      const offset = touches ? byNumber : apart ? undefined : offsetByText(old, added, places);
      if (offset === undefined) {
        kept.push(old);
        continue;
      }
      const [head, tail] = [old.lines.slice(0, Math.max(0, -offset)), old.lines.slice(Math.max(0, size - offset))];
      if (agrees(old, added, offset)) {
        if (!this.isExact(added) && old.start !== undefined && (added.start === undefined || this.isExact(old))) {
          Object.assign(added, { start: old.start - offset, numberedAt: old.numberedAt });
        }
        if (head.length > before.length) before = head;
        if (tail.length > after.length) after = tail;
        continue;
      }
      this.mayHaveChanged(at);
      const rest = old.start === undefined ? undefined : old.start + old.lines.length - tail.length;
      kept.push({ ...old, lines: head }, { ...old, start: rest, lines: tail });
    }
    const start = added.start === undefined ? undefined : Math.max(1, added.start - before.length);
    kept.push({ ...added, start, lines: before.concat(added.lines, after) });
    this.fragments = kept.filter((fragment) => fragment.lines.length > 0);
  }
}

function lineOf(rope: Rope, seenAt: number, editedAt: number): Line {
  return { text: textOfRope(rope), rope, seenAt, editedAt };
}

function isDistinctive(line: Line): boolean {
  return line.text.trim().length >= DISTINCTIVE_LENGTH;
}

/** The index of each distinctive line that stands once. */
function placesOf(lines: Line[]): Map<string, number | undefined> {
  const places = new Map<string, number | undefined>();
  for (const [index, line] of lines.entries()) {
    if (isDistinctive(line)) places.set(line.text, places.has(line.text) ? undefined : index);
  }
  return places;
}

/**
 * Where `old` starts, counted from the start of `added`, if their text overlaps. One shared line is enough only if
 * the whole overlap agrees; otherwise most of it must, as code often repeats a line or two.
 */
function offsetByText(old: Fragment, added: Fragment, places: Map<string, number | undefined>): number | undefined {
  const votes = new Map<number, number>();
  for (const [index, line] of old.lines.entries()) {
    const place = places.get(line.text);
    if (place !== undefined) votes.set(place - index, (votes.get(place - index) ?? 0) + 1);
  }
  const [best] = [...votes].sort((a, b) => b[1] - a[1]);
  if (!best) return undefined;
  const [offset, shared] = best;
  const overlap = Math.min(added.lines.length, offset + old.lines.length) - Math.max(0, offset);
  return agrees(old, added, offset) || (shared >= 3 && shared * 3 >= overlap) ? offset : undefined;
}

function agrees(old: Fragment, added: Fragment, offset: number): boolean {
  return added.lines.every((line, index) => (old.lines[index - offset] ?? line).text === line.text);
}
