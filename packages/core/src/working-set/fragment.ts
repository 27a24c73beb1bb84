import { type Rope, textOfRope } from "../history/quote.ts";

/** Times are positions in the branch; -1 is never. */
export interface Line {
  text: string;
  rope: Rope;
  /** When it was last shown or written. */
  seenAt: number;
  editedAt: number;
  /** It is known only as one end of an edit's text, so the real line may be longer. */
  partial: boolean;
}

/** Consecutive known lines of a file. */
export interface Fragment {
  /** The first line's number, if it was ever known. */
  start: number | undefined;
  /** When `start` was last certain. */
  numberedAt: number;
  lines: Line[];
}

/** A line this long is unlikely to stand twice in a file, so it can place a passage that has no line numbers. */
const DISTINCTIVE_LENGTH = 12;

/** Code often repeats a line or two, so two passages are one only if they share this many distinctive ones. */
const TELLING_OVERLAP = 3;

export function lineOf(rope: Rope, seenAt: number, editedAt = -1, partial = false): Line {
  return { text: textOfRope(rope), rope, seenAt, editedAt, partial };
}

export function isDistinctive(line: Line): boolean {
  return line.text.trim().length >= DISTINCTIVE_LENGTH;
}

/** In what follows, `offset` is where `old` starts, counted from the start of `added`. */
export function overlapOf(old: Fragment, added: Fragment, offset: number): number {
  return Math.min(added.lines.length, offset + old.lines.length) - Math.max(0, offset);
}

export function agrees(old: Fragment, added: Fragment, offset: number): boolean {
  return added.lines.every((line, index) => {
    const known = old.lines[index - offset];
    return !known || covers(known, line) || covers(line, known);
  });
}

/** The index of each distinctive line that stands once. */
export function placesOf(lines: Line[]): Map<string, number | undefined> {
  const places = new Map<string, number | undefined>();
  for (const [index, line] of lines.entries()) {
    if (isDistinctive(line)) places.set(line.text, places.has(line.text) ? undefined : index);
  }
  return places;
}

/** The offset at which two fragments' text overlaps, wholly or, if the file has changed, in good part. */
export function offsetByText(old: Fragment, added: Fragment, places: ReturnType<typeof placesOf>): number | undefined {
  const votes = new Map<number, number>();
  for (const [index, line] of old.lines.entries()) {
    const place = places.get(line.text);
    if (place !== undefined) votes.set(place - index, (votes.get(place - index) ?? 0) + 1);
  }
  const [best] = [...votes].sort((a, b) => b[1] - a[1]);
  if (!best) return undefined;
  const [offset, shared] = best;
  const overlap = overlapOf(old, added, offset);
  if (!agrees(old, added, offset)) return shared >= TELLING_OVERLAP && shared * 3 >= overlap ? offset : undefined;
  // On less evidence than that, one may still take in the other, as long as no line gains a neighbour or a number.
  const keepsNumbers = added.start === undefined || added.start + offset === old.start;
  const isInside = overlap === old.lines.length || (overlap === added.lines.length && keepsNumbers);
  return shared >= TELLING_OVERLAP || isInside ? offset : undefined;
}

/** Two fragments stay apart if they share too little. When a shared line is edited in one, the other loses that end. */
export function withoutCopies(fragment: Fragment, edited: readonly Line[]): Fragment[] {
  const texts = edited.filter(isDistinctive).map((line) => line.text.trim());
  const isCopy = (line: Line): boolean =>
    isDistinctive(line) && texts.some((text) => line.text.includes(text) || text.includes(line.text.trim()));
  const { lines, start } = fragment;
  const edge = 2 * TELLING_OVERLAP;
  const from = lines.slice(0, edge).findLastIndex(isCopy) + 1;
  const last = lines.findIndex((line, index) => index >= Math.max(from, lines.length - edge) && isCopy(line));
  const to = last < 0 ? lines.length : last;
  if (from === 0 && last < 0) return [fragment];
  return from < to ? [{ ...fragment, start: start && start + from, lines: lines.slice(from, to) }] : [];
}

function covers(whole: Line, part: Line): boolean {
  return part.partial ? whole.text.includes(part.text) : whole.text === part.text;
}
