import { bothEnds, type CountTokens, fenced } from "../fold/excerpt.ts";
import { fairShare, type Passage, passagesOf } from "../fold/last-step.ts";
import { type Branch, handleOf, isSent } from "../history/branch.ts";
import { textOfRope } from "../history/quote.ts";

/** A passage as the summariser is sent it. `tokens` counts all of `text`. */
export interface Page {
  at: number;
  text: string;
  tokens: number;
  shortened: boolean;
}

interface Sized extends Passage {
  title: string;
  /** A tool's call or result, and not something said. */
  isTraffic: boolean;
}

/** The handle, the fences and the blank line. */
const FRAMING_TOKENS = 12;

/** A text cut shorter than this says nothing, so the oldest are left out instead. */
const LEAST_TOKENS = 90;

/** The messages in `[from, to)` as text for a summariser: whole where there is room, and without thinking or images. */
export class Transcript {
  readonly #passages: Sized[] = [];
  readonly #count: CountTokens;

  constructor(branch: Branch, from: number, to: number, count: CountTokens) {
    this.#count = count;
    for (let at = from; at < to; at++) {
      const message = branch.at(at);
      for (const passage of isSent(message) ? passagesOf(branch, at, count) : []) {
        const title = `${handleOf(at)} ${textOfRope(passage.heading)}:\n`;
        const tokens = passage.tokens + count(title) + FRAMING_TOKENS;
        const isTraffic = message.role === "toolResult" || passage.source.field !== "";
        this.#passages.push({ ...passage, tokens, title, isTraffic });
      }
    }
  }

  get length(): number {
    return this.#passages.length;
  }

  /**
   * Pages of about `tokens` in all, none larger than `largest`. Tool traffic shrinks first, its largest texts to one
   * length. What was said shrinks only if it takes more than half of the room.
   */
  pages(tokens: number, largest: number): Page[] {
    const traffic = this.#passages.filter(({ isTraffic }) => isTraffic);
    const said = this.#passages.filter(({ isTraffic }) => !isTraffic);
    const pages = this.#fitted(said, Math.max(tokens / 2, tokens - tokensIn(traffic)), largest);
    for (const entry of this.#fitted(traffic, tokens - tokensIn([...pages.values()]), largest)) pages.set(...entry);
    return this.#passages.flatMap((passage) => pages.get(passage) ?? []);
  }

  #fitted(passages: Sized[], tokens: number, largest: number): Map<Sized, Page> {
    let left = tokens;
    const lastLeftOut = passages.findLastIndex((passage) => {
      left -= Math.min(passage.tokens, LEAST_TOKENS);
      return left < 0;
    });
    const kept = passages.slice(lastLeftOut + 1);
    const cap = Math.min(largest, fairShare(kept, tokens));
    return new Map(kept.map((passage) => [passage, this.#page(passage, cap)]));
  }

  #page({ at, title, source, tokens }: Sized, cap: number): Page {
    const textOf = (characters: number): string => `${title}${textOfRope(fenced(bothEnds(source, characters)))}\n\n`;
    if (tokens <= cap) return { at, text: textOf(source.text.length), tokens, shortened: false };
    // A text's ends may be denser than its middle, so the cut is measured.
    for (let characters = Math.floor((source.text.length * cap) / tokens); ; ) {
      const text = textOf(characters);
      const size = this.#count(text);
      if (size <= cap || characters === 0) return { at, text, tokens: size, shortened: true };
      characters = Math.max(0, Math.floor((characters * cap) / size) - 16);
    }
  }
}

export function tokensIn(items: readonly { tokens: number }[]): number {
  return items.reduce((sum, { tokens }) => sum + tokens, 0);
}

/** Runs of consecutive items, each of at most `tokens`. */
export function packed<Item extends { tokens: number }>(items: readonly Item[], tokens: number): Item[][] {
  const runs: Item[][] = [];
  let left = -1;
  for (const item of items) {
    if (item.tokens > left) {
      runs.push([]);
      left = tokens;
    }
    runs.at(-1)?.push(item);
    left -= item.tokens;
  }
  return runs;
}
