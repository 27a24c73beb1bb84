import { type Branch, handleOf } from "../history/branch.ts";
import { quote, type Source, sourceOf } from "../history/quote.ts";
import { type CountTokens, fenced, opening } from "./excerpt.ts";
import { type Section, type Stretch, sizeOf } from "./fold.ts";

/** A message longer than this is taken for a paste, and is the first to shrink. */
export const PASTE_CHARACTERS = 2000;
const OPENING_CHARACTERS = { paste: 600, old: 100 };

interface Words {
  at: number;
  source: Source;
  section: Section;
  tokens: number;
}

/**
 * Every message that the user wrote before `end`, word for word. Past `tokens`, the largest pastes and then the oldest
 * messages shrink to an opening, and last of all the oldest go. The first message tends to set the rules for all the
 * rest, so it is spared while it takes at most half of the room.
 */
export function userWords(branch: Branch, { end, except }: Stretch, tokens: number, count: CountTokens): Section[] {
  const all: Words[] = [];
  for (let at = 0; at < end; at++) {
    const message = branch.at(at);
    if (message.role !== "user" || at === except) continue;
    const source = sourceOf(message);
    const images = message.content.filter((block) => block.type === "image").length;
    const heading = `${handleOf(at)} User${images > 0 ? ` (${images} attached image(s) not shown)` : ""}:\n`;
    const section: Section = { kind: "userWords", at, rope: [heading, ...fenced([quote(source)])] };
    all.push({ at, source, section, tokens: sizeOf([section], count) });
  }

  let excess = all.reduce((sum, words) => sum + words.tokens, 0) - tokens;
  const isSpared = (words: Words): boolean => words === all[0] && words.tokens <= tokens / 2;
  const shrink = (candidates: Words[], characters: number): void => {
    for (const words of candidates) {
      if (excess <= 0) return;
      if (isSpared(words)) continue;
      const rope = [`${handleOf(words.at)} User (shortened):\n`, ...fenced(opening(words.source, characters))];
      const section: Section = { kind: "userWords", at: words.at, shortened: true, rope };
      const size = sizeOf([section], count);
      if (size >= words.tokens) continue;
      excess -= words.tokens - size;
      Object.assign(words, { section, tokens: size });
    }
  };
  const pastes = all.filter(({ source }) => source.text.length > PASTE_CHARACTERS);
  shrink(
    pastes.sort((a, b) => b.tokens - a.tokens),
    OPENING_CHARACTERS.paste,
  );
  shrink(all, OPENING_CHARACTERS.old);

  const from = all.some(isSpared) ? 1 : 0;
  let to = from;
  for (; excess > 0 && to < all.length; to++) excess -= all[to]?.tokens ?? 0;
  const sections = all.map(({ section }) => section);
  const last = all[to - 1];
  if (!last || to === from) return sections;
  const notice = `[${to - from} message(s) from the user, up to ${handleOf(last.at)}, did not fit.]`;
  return sections.toSpliced(from, to - from, { kind: "frame", rope: [notice] });
}
