/** How text becomes terms, in an index and in a query alike. */

import { stem } from "porter2";

/** Scripts written without spaces between words, for a character class. */
export const UNSPACED = String.raw`\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;

/** A terminal's colour code is matched so that its last letter does not join the word after it. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with one
const RUN = /\x1b\[[\d;]*[a-zA-Z]|[\w\u00c0-\u1fff\u2e80-\uffff]+/g;
const WORD = new RegExp(String.raw`(?:(?=[\p{L}\p{M}])[${UNSPACED}])+|(?:(?![${UNSPACED}])[\p{L}\p{N}_]\p{M}*)+`, "gu");
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const PART_BREAK = /_+|(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L}{2})(?=\d+$)/u;
const ASCII_WORD = /^\w+$/;

/** Anything longer is data, such as base64, and is found by its opening. */
const LONGEST_WORD = 80;

/**
 * The stretches of a text that may hold words. Finding them needs no Unicode tables, and they repeat, so an index
 * analyses each only once.
 */
export function runsOf(text: string): string[] {
  return text.match(RUN) ?? [];
}

export function wordsOf(run: string): string[] {
  if (ASCII_WORD.test(run)) return [run];
  return run.startsWith("\x1b") ? [] : (run.normalize("NFKC").match(WORD) ?? []);
}

export function isUnspaced(word: string): boolean {
  return word.charCodeAt(0) > 0xff && STARTS_UNSPACED.test(word);
}

/** `parseHTTPHeader` and `parse_http_header` each have three. */
export function partsOf(word: string): string[] {
  return word.split(PART_BREAK).filter((part) => part !== "");
}

/** In lower case, and without accents. */
export function folded(word: string): string {
  const lower = word.toLowerCase();
  return ASCII_WORD.test(lower) ? lower : lower.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
}

export function termOf(part: string): string {
  return stem(folded(part));
}

/** A name gives its parts and its whole. An unspaced script gives each character, and each pair of them. */
export function termsOfWord(word: string): string[] {
  if (isUnspaced(word)) return [...word, ...pairsOf(word)];
  const parts = partsOf(word.slice(0, LONGEST_WORD));
  return (parts.length > 1 ? [...parts, parts.join("")] : parts).map(termOf);
}

export function pairsOf(word: string): string[] {
  return [...word].flatMap((character, index, all) => (index > 0 ? all[index - 1] + character : []));
}

export function termsOfRun(run: string): string[] {
  return wordsOf(run).flatMap(termsOfWord);
}

/** Each run of a text that has a term for which `wanted` holds, as `[start, end)`, with those terms. */
export function* runsWith(text: string, wanted: (term: string) => boolean): Generator<[number, number, string[]]> {
  const known = new Map<string, string[]>();
  for (const { 0: run, index } of text.matchAll(RUN)) {
    const terms = known.get(run) ?? termsOfRun(run).filter(wanted);
    known.set(run, terms);
    if (terms.length > 0) yield [index, index + run.length, terms];
  }
}
