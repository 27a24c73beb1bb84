import { type Branch, countBefore, handleOf } from "../history/branch.ts";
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
  const positions = branch.userPositions.slice(0, countBefore(branch.userPositions, end));
  if (positions[countBefore(positions, except)] === except) positions.splice(countBefore(positions, except), 1);
  const all = contenders(branch, positions, tokens, count);

  let excess = all.reduce((sum, words) => sum + words.tokens, 0) - tokens;
  const isSpared = (words: Words): boolean => words === all[0] && words.tokens <= tokens / 2;
  const shrink = (candidates: Words[], characters: number): void => {
    for (const words of candidates) {
      if (excess <= 0) return;
      if (isSpared(words)) continue;
      const section = shortened(words, characters);
      const size = sizeOf([section], count);
      if (size >= words.tokens) continue;
      excess -= words.tokens - size;
      Object.assign(words, { section, tokens: size });
    }
  };
  const pastes = all.filter(isPaste);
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
  const lost = to - from + positions.length - all.length;
  const notice = `[${lost} message(s) from the user, up to ${handleOf(last.at)}, did not fit.]`;
  return sections.toSpliced(from, to - from, { kind: "frame", rope: [notice] });
}

/**
 * The first message and the newest, back to where they would overfill the room however far they shrank. Those between
 * are sure to go, so they are not read, and a fold costs no more in a longer session.
 */
function contenders(branch: Branch, positions: readonly number[], tokens: number, count: CountTokens): Words[] {
  const newest: Words[] = [];
  let [whole, least] = [0, 0];
  for (let index = positions.length - 1; index > 0 && least <= Math.max(0, tokens); index--) {
    const words = wordsAt(branch, positions[index] as number, count);
    newest.push(words);
    whole += words.tokens;
    if (whole <= tokens) continue;
    const openings = isPaste(words) ? Object.values(OPENING_CHARACTERS) : [OPENING_CHARACTERS.old];
    least += Math.min(words.tokens, ...openings.map((characters) => sizeOf([shortened(words, characters)], count)));
  }
  return [...positions.slice(0, 1).map((at) => wordsAt(branch, at, count)), ...newest.reverse()];
}

function wordsAt(branch: Branch, at: number, count: CountTokens): Words {
  const message = branch.at(at);
  const source = sourceOf(message);
  const images = message.content.filter((block) => block.type === "image").length;
  const heading = `${handleOf(at)} User${images > 0 ? ` (${images} attached image(s) not shown)` : ""}:\n`;
  const section: Section = { kind: "userWords", at, rope: [heading, ...fenced([quote(source)])] };
  return { at, source, section, tokens: sizeOf([section], count) };
}

function isPaste({ source }: Words): boolean {
  return source.text.length > PASTE_CHARACTERS;
}

function shortened({ at, source }: Words, characters: number): Section {
  const rope = [`${handleOf(at)} User (shortened):\n`, ...fenced(opening(source, characters))];
  return { kind: "userWords", at, shortened: true, rope };
}
