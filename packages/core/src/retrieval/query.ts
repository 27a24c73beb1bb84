import { FILLER_WORDS, STOP_WORDS } from "./stop-words.ts";
import { folded, isUnspaced, pairsOf, partsOf, runsOf, termOf, termsOfWord, wordsOf } from "./terms.ts";

/** Text that counts most where it stands exactly as it was asked for, in any case. */
export interface Literal {
  text: string;
  /** A name is a path, an identifier, a flag or an error code. `whole` is the query itself. */
  kind: "name" | "quoted" | "whole";
  /** A text that holds it has all of these. There are none in a query of symbols alone, such as `=>` or an emoji. */
  terms: string[];
  pattern: RegExp;
}

export interface Query {
  /** Each term, with the word that it came from. Stop words are left out, unless there is nothing else. */
  terms: Map<string, string>;
  literals: Literal[];
  /** It names nothing, as in "ok, continue". */
  isFiller: boolean;
  /** It is a question, or refers back. */
  asks: boolean;
}

/** Of a longer paste, the start and the end say what is wanted. */
const READ_CHARACTERS = 2000;
const LONGEST_LITERAL = 200;
const MOST_LITERALS = 12;

const ASKS = /[?？؟]|\b(?:what|which|where|who|why|remind|remember|recall|earlier)\b/i;
const QUOTED = /`([^`\n]+)`|"([^"\n]+)"|“([^”\n]+)”/g;
const JOINED = /(?:--)?[\w\u00c0-\u052f]+(?:(?:[./\\-]+|::)[\w\u00c0-\u052f]+)*/g;
/** In turn: a flag, snake_case, camelCase, `a::b`, a dotted name, a path, a code such as TS2322, one such as ENOENT. */
const NAME =
  /^--\w|[a-zA-Z\d]_+[a-zA-Z\d]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|::|[^.]{2}\.[a-zA-Z]|[/\\].+[/\\]|^[A-Za-z]+-?\d{3,}$|^E[A-Z]{4,}$|^(?=.*\d)(?=.*[a-f])[\da-f]{7,}$/;

/** Any text is a query. None of it is syntax. */
export function parseQuery(text: string): Query {
  return queryOf(text, (word) => STOP_WORDS.has(word));
}

/** A message to an agent, as a query: what only steers the agent is left out too. */
export function parseRequest(text: string): Query {
  return queryOf(text, (word) => STOP_WORDS.has(word) || FILLER_WORDS.has(word) || /^\w$/.test(word));
}

function queryOf(whole: string, isEmpty: (word: string) => boolean): Query {
  const half = READ_CHARACTERS / 2;
  const text = (whole.length > READ_CHARACTERS ? `${whole.slice(0, half)}\n${whole.slice(-half)}` : whole).trim();
  const words = runsOf(text).flatMap(wordsOf);
  const telling = words.filter((word) => !isEmpty(folded(word)));
  const terms = new Map((telling.length > 0 ? telling : words).flatMap(askedBy));

  const found: [string, Literal["kind"]][] = [
    ...(text.match(JOINED) ?? []).filter((word) => NAME.test(word)).map((name): [string, "name"] => [name, "name"]),
    ...[...text.matchAll(QUOTED)].map((match): [string, "quoted"] => [match.slice(1).join("").trim(), "quoted"]),
  ];
  const literals = new Map<string, Literal>();
  for (const [literal, kind] of [...found.slice(0, MOST_LITERALS), [text, "whole"] as const]) {
    const key = literal.toLowerCase();
    if (literal.length > LONGEST_LITERAL || literals.has(key)) continue;
    const own = runsOf(literal).flatMap(wordsOf).flatMap(askedBy);
    const needed = own.flatMap(([term]) => (terms.has(term) ? term : []));
    if (needed.length === 0 && (terms.size > 0 || literal === "")) continue;
    literals.set(key, { text: literal, kind, terms: needed, pattern: patternOf(literal) });
  }
  return { terms, literals: [...literals.values()], isFiller: telling.length === 0, asks: ASKS.test(text) };
}

/** The terms that one word asks for, each with its spelling. */
function askedBy(word: string): [term: string, spelling: string][] {
  if (isUnspaced(word)) return ([...word].length > 1 ? pairsOf(word) : [word]).map((pair) => [pair, pair]);
  const terms = termsOfWord(word);
  const spellings = new Map(partsOf(word).map((part) => [termOf(part), part]));
  return terms.flatMap((term): [string, string][] => {
    const spelling = spellings.get(term) ?? word;
    return terms.length > 1 && STOP_WORDS.has(folded(spelling)) ? [] : [[term, spelling]];
  });
}

/** Either slash matches the other, and any space any other. It has no Unicode classes, which are slow to compile. */
function patternOf(literal: string): RegExp {
  const body = literal
    .replace(/[$^.*+?()[\]{}|]|[/\\]+/g, (mark) => (/[/\\]/.test(mark) ? String.raw`[/\\]+` : `\\${mark}`))
    .replace(/\s+/g, String.raw`(?:\s|\x1b\[[\d;]*m)+`);
  const start = /^\w/.test(literal) ? String.raw`(?:\b|(?<=\x1b\[[\d;]*m))` : "";
  return new RegExp(start + body + (/\w$/.test(literal) ? String.raw`\b` : ""), "i");
}
