import { boundary } from "../fold/excerpt.ts";

const PASSAGE_CHARACTERS = 1200;

/** Splits a text into `[start, end)` ranges, between lines where it has them, or else between words. */
export function passagesOf(text: string): [start: number, end: number][] {
  const passages: [number, number][] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.length - start <= PASSAGE_CHARACTERS * 1.25 ? text.length : breakAfter(text, start);
    passages.push([start, end]);
    start = end;
  }
  return passages;
}

function breakAfter(text: string, start: number): number {
  const from = start + PASSAGE_CHARACTERS / 2;
  const stretch = text.slice(from, start + PASSAGE_CHARACTERS);
  for (const mark of ["\n\n", "\n", " ", ",", "。"]) {
    const at = stretch.lastIndexOf(mark);
    if (at >= 0) return from + at + mark.length;
  }
  return boundary(text, start + PASSAGE_CHARACTERS);
}
