import type { Query } from "@plimsoll/core/retrieval/query";
import { partsOf, termOf } from "@plimsoll/core/retrieval/terms";
import { rootOf, termsOf, withoutColours } from "./search-text.ts";

const SNIPPET_BEFORE = 60;
const SNIPPET_LENGTH = 200;

export interface Snippet {
  snippet: string;
  /** `[start, end)` of each match within `snippet`. */
  matches: [number, number][];
}

export interface MatchFinder {
  /** The offset of the whole query in a text or, failing that, of its longest part there. */
  best(text: string): number;
  all(text: string): [number, number][];
}

/** Mirrors the tokenizer, which ignores case and Latin accents. The result has the same length as `text`. */
function folded(text: string): string {
  return text.replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (letter) => letter.normalize("NFD").charAt(0));
}

/** What may stand between two words of a phrase. */
const BETWEEN = String.raw`(?:\x1b\[[\d;]*m|[^\p{L}\p{N}])*`;

function patternOf(words: string[]): string {
  return words.map(folded).join(BETWEEN);
}

/** A word starts after a mark or a colour code, or with a capital inside a name. */
function startsWord(text: string, at: number): boolean {
  const isInside = /^[a-z\d]{2}$/i.test(text.slice(Math.max(0, at - 1), at + 1));
  return (
    !isInside ||
    /^[a-z\d][A-Z]|^[A-Z]{2}[a-z]/.test(text.slice(at - 1, at + 2)) ||
    /\[[\d;]*m$/.test(text.slice(Math.max(0, at - 20), at))
  );
}

export function matchFinder(text: string, query: Query): MatchFinder {
  const terms = termsOf(text);
  const phrase = terms.length > 0 ? patternOf(terms.flat()) : (query.literals[0]?.pattern.source ?? "");
  const whole = new RegExp(phrase, "giu");
  const telling = terms.filter(
    (words) => words.length > 1 || words.flatMap(partsOf).some((part) => query.terms.has(termOf(part))),
  );
  const forms = [...query.terms].map(([term, spelling]) => {
    const root = rootOf(term, spelling);
    return patternOf([root ?? spelling]) + (root ? "[a-z]{0,4}" : "");
  });
  const sources = [...new Set([patternOf(terms.flat().flatMap(partsOf)), ...telling.map(patternOf), ...forms])].sort(
    (a, b) => b.length - a.length,
  );
  const ranked = [String.raw`${phrase}(?![a-z\d])`, phrase, ...sources].map((source) => new RegExp(source, "giu"));
  const any = new RegExp([phrase, ...sources].join("|"), "giu");
  function* matchesIn(haystack: string, pattern: RegExp): Generator<[number, number]> {
    for (const { 0: match, index } of haystack.matchAll(pattern)) {
      if (match !== "" && startsWord(haystack, index)) yield [index, index + match.length];
    }
  }
  return {
    best(plain): number {
      const haystack = folded(plain);
      for (const pattern of ranked) for (const [start] of matchesIn(haystack, pattern)) return start;
      return 0;
    },
    all(plain): [number, number][] {
      const alone = terms.length === 1 ? [...matchesIn(folded(plain), whole)] : [];
      return alone.length > 0 ? alone : [...matchesIn(folded(plain), any)];
    },
  };
}

/** One line of `text` around an offset. */
export function snippetOf(text: string, at: number, find: MatchFinder): Snippet {
  // Colour codes take up room, and are cut whole.
  const from = Math.max(0, at - 4 * SNIPPET_BEFORE);
  const before = withoutColours(text.slice(from, at));
  const rest = withoutColours(text.slice(at, at + 4 * SNIPPET_LENGTH));
  const opening = before.slice(-SNIPPET_BEFORE);
  const room = SNIPPET_LENGTH - opening.length;
  const excerpt = (opening + rest.slice(0, room)).replace(/[\s\p{Cc}\p{Cs}]+/gu, " ");
  const snippet = (from > 0 || opening !== before ? "…" : "") + excerpt.trim() + (rest.length > room ? "…" : "");
  return { snippet, matches: find.all(snippet) };
}
