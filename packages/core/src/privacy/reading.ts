/** Text as a person would read it, so that a rule need not know of colour codes or escapes. */

import { countBefore } from "../history/branch.ts";

interface Range {
  start: number;
  end: number;
}

/** Pieces of a text, some of them rewritten. What is found in it can be placed in the original. */
export class Reading {
  text = "";
  /** By piece: where it starts in this reading, and its range in the original. */
  readonly #places: number[] = [];
  readonly #origins: Range[] = [];

  /** `piece` stands for the original from `start` to `end`. */
  add(piece: string, start: number, end = start + piece.length): void {
    if (piece === "") return;
    this.#places.push(this.text.length);
    this.#origins.push({ start, end });
    this.text += piece;
  }

  /** Adds `part`, which starts at `offset` in the original, with each match of `pattern` replaced. */
  addReplacing(part: string, offset: number, pattern: RegExp, replace: (match: string) => string): void {
    let from = 0;
    for (const { 0: match, index } of part.matchAll(pattern)) {
      this.add(part.slice(from, index), offset + from);
      from = index + match.length;
      this.add(replace(match), offset + index, offset + from);
    }
    this.add(part.slice(from), offset + from);
  }

  find<Found extends Range>(find: (text: string) => Found[]): Found[] {
    if (this.text === "") return [];
    return find(this.text).map((found) => ({
      ...found,
      start: this.#originOf(found.start).start,
      end: this.#originOf(found.end - 1).end,
    }));
  }

  #originOf(index: number): Range {
    const piece = Math.max(0, countBefore(this.#places, index + 1) - 1);
    const at = this.#places[piece] ?? 0;
    const { start = 0, end = 0 } = this.#origins[piece] ?? {};
    const isLast = index + 1 === (this.#places[piece + 1] ?? this.text.length);
    return { start: start + index - at, end: isLast ? end : start + index - at + 1 };
  }
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for.
const TERMINAL_CODE = /\x1b(?:\[[\d;:?]{0,60}[A-Za-z]|\(B|\]8;[^\x07\x1b]{0,2000}(?:\x07|\x1b\\))|\0/g;

/** A colour or a link leaves no gap. A move of the cursor starts a line, as does the NUL between a process's variables. */
function shownFor(code: string): string {
  return /^\0|^.\[.*[^mK]$/.test(code) ? "\n" : "";
}

export function asShown(text: string): string {
  return text.replace(TERMINAL_CODE, shownFor);
}

/** Searches a text as a terminal would show it. */
export function findAsShown<Found extends Range>(text: string, find: (text: string) => Found[]): Found[] {
  if (!text.includes("\x1b") && !text.includes("\0")) return find(text);
  const reading = new Reading();
  reading.addReplacing(text, 0, TERMINAL_CODE, shownFor);
  return reading.find(find);
}

const TELLING_ESCAPE = /\\(?:[nt"/]|u00|x1b|033)/g;
const ESCAPE_OR_QUOTE = /\\(?:u[\da-fA-F]{4}|x1b|033|[nrt"'/\\])|"/g;
const MEANINGS: Record<string, string> = {
  "\\n": "\n",
  "\\r": "\r",
  "\\t": "\t",
  "\\x1b": "\x1b",
  "\\033": "\x1b",
  '"': "\n",
};

/** The lines that hold escapes, as in JSON or a log, with the text of each string in them on lines of its own. */
export function unescapedLines(text: string): Reading {
  const reading = new Reading();
  TELLING_ESCAPE.lastIndex = text.indexOf("\\");
  if (TELLING_ESCAPE.lastIndex < 0) return reading;
  for (let match = TELLING_ESCAPE.exec(text); match; match = TELLING_ESCAPE.exec(text)) {
    const start = text.lastIndexOf("\n", match.index) + 1;
    const end = text.indexOf("\n", match.index) + 1 || text.length;
    reading.addReplacing(text.slice(start, end), start, ESCAPE_OR_QUOTE, meaningOf);
    TELLING_ESCAPE.lastIndex = end;
  }
  return reading;
}

function meaningOf(code: string): string {
  return MEANINGS[code] ?? (code[1] === "u" ? String.fromCharCode(Number.parseInt(code.slice(2), 16)) : code.slice(1));
}
