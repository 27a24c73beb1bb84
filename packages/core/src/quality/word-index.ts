/** Shorter words are too common to narrow a search. */
const SHORTEST_WORD = 3;

const IS_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

/** ASCII alone, so that a name is found in prose that has no spaces. */
function isWord(code: number): boolean {
  return code < 128 && IS_WORD[code] === 1;
}

/** Whether `text` has `string` in it, and not as part of a longer word. */
export function holds(text: string, string: string): boolean {
  const [opensWord, closesWord] = [isWord(string.charCodeAt(0)), isWord(string.charCodeAt(string.length - 1))];
  for (let at = text.indexOf(string); at >= 0; at = text.indexOf(string, at + 1)) {
    const runsOn = closesWord && isWord(text.charCodeAt(at + string.length));
    if (!runsOn && !(opensWord && isWord(text.charCodeAt(at - 1)))) return true;
  }
  return false;
}

/** Hashes are kept to 30 bits, which a `Map` holds without allocating. */
function forEachWord(text: string, take: (hash: number) => void): void {
  let [hash, length] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (isWord(code)) {
      hash = Math.imul(hash ^ code, 0x01000193);
      length++;
    } else if (length > 0) {
      if (length >= SHORTEST_WORD) take(hash >>> 2);
      hash = length = 0;
    }
  }
  if (length >= SHORTEST_WORD) take(hash >>> 2);
}

/** Finds the newest text that holds an exact string, by reading only those that have its rarest word. */
export class WordIndex {
  readonly #texts: string[] = [];
  readonly #postings = new Map<number, number[]>();

  /** Returns the text's number. They count from 0. */
  add(text: string): number {
    const number = this.#texts.push(text) - 1;
    forEachWord(text, (hash) => {
      const numbers = this.#postings.get(hash);
      if (!numbers) this.#postings.set(hash, [number]);
      else if (numbers[numbers.length - 1] !== number) numbers.push(number);
    });
    return number;
  }

  /** The number of the newest text that `holds` the string, or -1. */
  newest(string: string): number {
    let rarest: readonly number[] | undefined;
    forEachWord(string, (hash) => {
      const numbers = this.#postings.get(hash) ?? [];
      if (!rarest || numbers.length < rarest.length) rarest = numbers;
    });
    if (!rarest) return this.#texts.findLastIndex((text) => holds(text, string));
    return rarest.findLast((number) => holds(this.#texts[number] as string, string)) ?? -1;
  }
}
