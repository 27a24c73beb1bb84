import { Reading } from "./reading.ts";

/** No token of a known form is shorter, or longer. */
const [SHORTEST, LONGEST] = [19, 12_000];
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w+/=.:-]/.test(String.fromCharCode(code))));
/** What paths and names in code seldom hold, and random text nearly always does. */
const TOKEN_LIKE = /\d|[A-Z][A-Z]|[_-][A-Za-z]{16}/;

/** The words of a text that could be tokens, one a line. That is far less to search, and no line is very long. */
export function tokenWords(text: string): Reading {
  const reading = new Reading();
  // Looking back from where a word would have to end, most characters are never looked at.
  for (let start = 0; start + SHORTEST <= text.length; start++) {
    let end = start + SHORTEST;
    let at = end - 1;
    while (at >= start && isInWord(text.charCodeAt(at))) at--;
    if (at >= start) {
      start = at;
      continue;
    }
    const limit = Math.min(text.length, start + LONGEST);
    while (end < limit && isInWord(text.charCodeAt(end))) end++;
    const word = text.slice(start, end);
    if (TOKEN_LIKE.test(word)) reading.add(`${word}\n`, start, end);
    start = end - 1;
  }
  return reading;
}

function isInWord(code: number): boolean {
  return code < 128 && IN_WORD[code] === 1;
}
