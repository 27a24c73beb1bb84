import { type Quote, quote, type Rope, type Source, textOfRope } from "../history/quote.ts";

export type CountTokens = (text: string) => number;

/** Data goes inside a fence that it cannot close, and is never escaped: a model must be able to copy it exactly. */
export function fenced(rope: Rope): Rope {
  let longest = 2;
  for (const [run] of textOfRope(rope).matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = "`".repeat(longest + 1);
  return [`${fence}\n`, ...rope, `\n${fence}`];
}

/** Never between the halves of a surrogate pair, which providers reject. */
export function boundary(text: string, index: number): number {
  return index > 0 && /[\uDC00-\uDFFF]/.test(text[index] ?? "") ? index - 1 : index;
}

/** The start of a text's first line, to stand on one line of a list. */
export function firstLine({ source, start, end }: Quote, characters: number): Rope {
  const head = source.text.slice(start, Math.min(end, start + characters + 200));
  const from = start + Math.max(0, head.search(/\S/));
  const lineEnd = source.text.slice(from, Math.min(end, from + characters)).search(/[\r\n]/);
  const to = lineEnd < 0 ? boundary(source.text, Math.min(end, from + characters)) : from + lineEnd;
  const isAll = source.text.slice(to, Math.min(end, to + 200)).trim() === "";
  return isAll ? [quote(source, from, to)] : [quote(source, from, to), "…"];
}

export function opening(source: Source, characters: number): Rope {
  if (source.text.length <= characters) return [quote(source)];
  const end = boundary(source.text, characters);
  return [quote(source, 0, end), `\n[… ${source.text.length - end} more characters]`];
}

/** The start and the end of a long text, cut between lines where it has them. */
export function bothEnds(source: Source, characters: number): Rope {
  const { text } = source;
  if (text.length <= characters) return [quote(source)];
  const half = Math.floor(characters / 2);
  const headFeed = text.lastIndexOf("\n", half);
  const tailFeed = text.indexOf("\n", text.length - half);
  const head = headFeed > half / 2 ? headFeed : boundary(text, half);
  const tail = tailFeed >= 0 && tailFeed < text.length - half / 2 ? tailFeed + 1 : boundary(text, text.length - half);
  return [quote(source, 0, head), `\n[… ${tail - head} characters left out …]\n`, quote(source, tail)];
}

/** How many characters of a text fit in some tokens, at its own density. */
export function charactersIn(text: string, tokens: number, count: CountTokens): number {
  return Math.max(0, Math.floor((text.length * tokens) / Math.max(1, count(text))));
}

/** The longest run from the start of `items` that fits. Items are made only as they are needed. */
export function takeWithin(items: Iterable<Rope>, tokens: number, count: CountTokens): Rope[] {
  const taken: Rope[] = [];
  let left = tokens;
  for (const item of items) {
    left -= count(`${textOfRope(item)}\n`);
    if (left < 0) break;
    taken.push(item);
  }
  return taken;
}
