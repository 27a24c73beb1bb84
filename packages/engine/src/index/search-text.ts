import { stripVTControlCharacters } from "node:util";
import type { Query } from "@plimsoll/core/retrieval/query";
import { folded, partsOf, UNSPACED } from "@plimsoll/core/retrieval/terms";

const UNSPACED_CHARACTER = new RegExp(`[${UNSPACED}]`, "gu");
const WORD = new RegExp(String.raw`(?=\p{L}|\p{N})[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, "gu");
/** The tokenizer takes icon fonts, and emoji newer than its tables, for letters. */
const PICTURE = /[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Co}]/gu;
/** A quick test that rules out nearly all code and English: Latin letters, punctuation and box drawing. */
const BEYOND_LATIN = /[\u0300-\u1fff\u2e80-\uffff]/;

/** A prefix shorter than this matches too many words to be useful or quick. */
const SHORTEST_PREFIX = 3;
/** A longer paste is found by its opening. */
const LONGEST_QUERY = 1000;
/** Each one more word that may match makes ranking in FTS5 slower. */
const MOST_ALTERNATIVES = 12;

/** Colour codes in a tool's output would otherwise be glued to the word after them. */
export function withoutColours(text: string): string {
  return text.includes("\x1b") ? stripVTControlCharacters(text) : text;
}

/** Text as the tokenizer must see it, in the index and in a query alike. */
export function indexedText(text: string): string {
  const plain = withoutColours(text);
  return BEYOND_LATIN.test(plain) ? plain.normalize().replace(PICTURE, " ").replace(UNSPACED_CHARACTER, " $& ") : plain;
}

/** The words of each space-separated part of a query: `src/cart.ts total` is `[[src, cart, ts], [total]]`. */
export function termsOf(query: string): string[][] {
  const parts = withoutColours(query.slice(0, LONGEST_QUERY)).normalize().split(/\s+/);
  return parts.map((part): string[] => part.match(WORD) ?? []).filter((words) => words.length > 0);
}

/** What a word's forms all start with. Undefined if that is too short to search by. */
export function rootOf(term: string, spelling: string): string | undefined {
  const word = folded(spelling);
  let length = 0;
  while (length < term.length && term[length] === word[length]) length++;
  return length > SHORTEST_PREFIX && /^[a-z]+$/.test(word) ? word.slice(0, length) : undefined;
}

function phrase(words: string[]): string {
  return `"${words.join(" ")}"`;
}

/** A word in any of its forms. The index holds words as they are written, so a stem is looked for as a prefix. */
function formsOf([term, spelling]: [string, string]): string {
  const root = rootOf(term, spelling);
  return root ? `${phrase([root])}*` : phrase(termsOf(spelling).flat());
}

/**
 * FTS5 expressions for a query, strictest first: the whole phrase; all its parts anywhere in an entry, the last perhaps
 * still being typed; the same name in another casing; its telling words in any form. Only letters and digits reach
 * them, quoted, so any text is a valid query.
 */
export function matchExpressions(text: string, query: Query): string[] {
  const terms = termsOf(text);
  const words = terms.flat();
  const lastWord = words.at(-1);
  if (lastWord === undefined) return [];
  const loose = terms.map(phrase).join(" ") + (lastWord.length >= SHORTEST_PREFIX ? "*" : "");
  const parts = words.flatMap(partsOf);
  const recased = parts.length > 1 ? `${phrase(parts)} OR ${phrase([parts.join("")])}*` : loose;
  return [...new Set([phrase(words), loose, recased, [...query.terms].map(formsOf).join(" ")])];
}

export function anyWordExpression(query: Query): string {
  return [...query.terms].slice(0, MOST_ALTERNATIVES).map(formsOf).join(" OR ");
}
