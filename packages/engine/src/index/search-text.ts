import { stripVTControlCharacters } from "node:util";

/** Scripts written without spaces between words. Each such character is indexed as a word. */
const UNSPACED = String.raw`\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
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
const SNIPPET_BEFORE = 60;
const SNIPPET_LENGTH = 200;

export interface Snippet {
  snippet: string;
  /** `[start, end)` of each match within `snippet`. */
  matches: [number, number][];
}

/** Colour codes in a tool's output would otherwise be glued to the word after them. */
function withoutColours(text: string): string {
  return text.includes("\x1b") ? stripVTControlCharacters(text) : text;
}

/** Text as the tokenizer must see it, in the index and in a query alike. */
export function indexedText(text: string): string {
  const plain = withoutColours(text);
  return BEYOND_LATIN.test(plain) ? plain.normalize().replace(PICTURE, " ").replace(UNSPACED_CHARACTER, " $& ") : plain;
}

/** The words of each space-separated part of a query: `src/cart.ts total` is `[[src, cart, ts], [total]]`. */
function termsOf(query: string): string[][] {
  const parts = withoutColours(query.slice(0, LONGEST_QUERY)).normalize().split(/\s+/);
  return parts.map((part): string[] => part.match(WORD) ?? []).filter((words) => words.length > 0);
}

/**
 * FTS5 expressions for a query, strictest first: the whole phrase; then all its parts anywhere in an entry, the
 * last perhaps still being typed. Only letters and digits reach them, quoted, so any text is a valid query.
 */
export function matchExpressions(query: string): string[] {
  const terms = termsOf(query);
  const lastWord = terms.at(-1)?.at(-1);
  if (lastWord === undefined) return [];
  const phrase = (words: string[]): string => `"${words.join(" ")}"`;
  const loose = terms.map(phrase).join(" ") + (lastWord.length >= SHORTEST_PREFIX ? "*" : "");
  return [...new Set([phrase(terms.flat()), loose])];
}

/** Mirrors the tokenizer, which ignores case and Latin accents. The result has the same length as `text`. */
function folded(text: string): string {
  return text.replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (letter) => letter.normalize("NFD").charAt(0));
}

function patternOf(words: string[]): string {
  const start = /^[a-z\d]/i.test(folded(words.join(""))) ? String.raw`(?<![a-z\d])` : "";
  return start + words.map(folded).join(String.raw`[^\p{L}\p{N}]*`);
}

/** One line of `text` around the best match for `query`. */
export function snippetOf(text: string, query: string): Snippet {
  const terms = termsOf(query);
  const plain = withoutColours(text).normalize();
  const haystack = folded(plain);
  const whole = patternOf(terms.flat());
  const anyPart = new RegExp([whole, ...terms.map(patternOf)].join("|"), "giu");
  const found = new RegExp(String.raw`${whole}(?![a-z\d])`, "iu").exec(haystack) ?? anyPart.exec(haystack);
  const start = Math.max(0, (found?.index ?? 0) - SNIPPET_BEFORE);
  const end = start + SNIPPET_LENGTH;
  const excerpt = plain.slice(start, end).replace(/[\s\p{Cc}\p{Cs}]+/gu, " ");
  const snippet = (start > 0 ? "…" : "") + excerpt.trim() + (end < plain.length ? "…" : "");
  anyPart.lastIndex = 0;
  const matches = [...folded(snippet).matchAll(anyPart)];
  return { snippet, matches: matches.map((match) => [match.index, match.index + match[0].length]) };
}
