import { findAsShown } from "./reading.ts";
import type { Label, Span } from "./spans.ts";

/** Private text, to be masked wherever else it appears. */
export interface Needle {
  text: string;
  label: Label;
}

/** A needle is filed under a hash of its opening: the widest of these that it fills. */
const WIDTHS = [32, 12, 4];
export const SHORTEST_NEEDLE = 4;
const BASE = 0x01000193;
const SIEVE_BITS = 18;
/** How many characters may be compared for each character of a text. */
const EFFORT = 64;

interface Shelf {
  sieve: Uint8Array;
  /** By hash: the needles' lengths. */
  lengths: Map<number, Set<number>>;
}

/** Finds any number of needles in time linear in the text. */
export class Echoes {
  readonly #labels = new Map<string, Label>();
  readonly #shelves = new Map<number, Shelf>();

  add({ text, label }: Needle): void {
    const width = WIDTHS.find((each) => each <= text.length);
    if (!width || this.#labels.get(text)?.kind === "restricted") return;
    this.#labels.set(text, label);
    const shelf = this.#shelves.get(width) ?? { sieve: new Uint8Array(1 << SIEVE_BITS), lengths: new Map() };
    this.#shelves.set(width, shelf);
    let hash = 0;
    for (let at = 0; at < width; at++) hash = (Math.imul(hash, BASE) + text.charCodeAt(at)) | 0;
    shelf.sieve[slotOf(hash)] = 1;
    shelf.lengths.set(hash, (shelf.lengths.get(hash) ?? new Set()).add(text.length));
  }

  find(text: string): Span[] {
    return this.#shelves.size === 0 ? [] : findAsShown(text, (shown) => this.#find(shown));
  }

  /** A text that is so like the needles that checking it would not be linear is withheld whole. */
  #find(text: string): Span[] {
    const spans: Span[] = [];
    let effort = EFFORT * text.length + 100_000;
    for (const [width, { sieve, lengths }] of this.#shelves) {
      let [hash, leaving, covered] = [0, 1, 0];
      for (let count = 0; count < width; count++) leaving = Math.imul(leaving, BASE);
      for (let at = 0; at < text.length; at++) {
        const start = at + 1 - width;
        hash = (Math.imul(hash, BASE) + text.charCodeAt(at)) | 0;
        if (start > 0) hash = (hash - Math.imul(leaving, text.charCodeAt(start - 1))) | 0;
        if (start < 0 || sieve[slotOf(hash)] === 0) continue;
        for (const length of lengths.get(hash) ?? []) {
          const end = start + length;
          const isCandidate = end > covered && end <= text.length;
          effort -= isCandidate ? length : 1;
          if (effort < 0) return [{ start: 0, end: text.length, label: UNCHECKED }];
          const label = isCandidate && this.#labels.get(text.slice(start, end));
          if (!label || (length < 8 && isInsideWord(text, start, end))) continue;
          spans.push({ start, end, label });
          covered = end;
        }
      }
    }
    return spans;
  }
}

const UNCHECKED: Label = { kind: "restricted", level: "local-only", cause: "echo" };

function slotOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> (32 - SIEVE_BITS);
}

/** A short needle such as `Anna` is no echo in `Annapolis`. */
function isInsideWord(text: string, start: number, end: number): boolean {
  const joins = (at: number): boolean => at > 0 && /^[A-Za-z][a-z]$/.test(text.slice(at - 1, at + 1));
  return (joins(start) && text[start - 2] !== "\\") || joins(end);
}
