import { type Branch, countBefore, handleOf } from "../history/branch.ts";
import { imagesOf, textOf } from "../history/message.ts";
import { once } from "../history/once.ts";
import { quote, sourceOf, textOfRope } from "../history/quote.ts";
import { type CountTokens, fenced, opening } from "./excerpt.ts";
import type { Section, Stretch } from "./fold.ts";

/** A message longer than this is taken for a paste, and is the first to shrink. */
export const PASTE_CHARACTERS = 2000;
const OPENING_CHARACTERS = { paste: 600, old: 100 };

type Opening = keyof typeof OPENING_CHARACTERS;

/** A message whole, or shrunk to an opening. */
interface Form {
  section: Section;
  /** As it counts towards a fold's size. */
  text: string;
}

interface Words {
  at: number;
  isPaste: boolean;
  section: Section;
  tokens: number;
}

/** Each fold holds the user's words again, so the folds of a branch share their forms, by position. */
const formsOf = once((_: Branch) => ({
  all: new Map<number, Form>(),
  paste: new Map<number, Form>(),
  old: new Map<number, Form>(),
}));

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
  const shrink = (candidates: Words[], length: Opening): void => {
    for (const words of candidates) {
      if (excess <= 0) return;
      if (isSpared(words)) continue;
      const { section, text } = formOf(branch, words.at, length);
      const size = count(text);
      if (size >= words.tokens) continue;
      excess -= words.tokens - size;
      Object.assign(words, { section, tokens: size });
    }
  };
  const pastes = all.filter(({ isPaste }) => isPaste);
  shrink(
    pastes.sort((a, b) => b.tokens - a.tokens),
    "paste",
  );
  shrink(all, "old");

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
  let [most, least] = [0, 0];
  for (let index = positions.length - 1; index > 0 && least <= Math.max(0, tokens); index--) {
    const words = wordsAt(branch, positions[index] as number, count);
    newest.push(words);
    most += words.tokens;
    if (most <= tokens) continue;
    const openings: Opening[] = words.isPaste ? ["paste", "old"] : ["old"];
    least += Math.min(words.tokens, ...openings.map((length) => count(formOf(branch, words.at, length).text)));
  }
  return [...positions.slice(0, 1).map((at) => wordsAt(branch, at, count)), ...newest.reverse()];
}

function wordsAt(branch: Branch, at: number, count: CountTokens): Words {
  const { section, text } = formOf(branch, at, "all");
  return { at, isPaste: textOf(branch.at(at)).length > PASTE_CHARACTERS, section, tokens: count(text) };
}

function formOf(branch: Branch, at: number, length: Opening | "all"): Form {
  const forms = formsOf(branch)[length];
  let form = forms.get(at);
  if (!form) {
    const section = length === "all" ? whole(branch, at) : shortened(branch, at, OPENING_CHARACTERS[length]);
    form = { section, text: `${textOfRope(section.rope)}\n\n` };
    forms.set(at, form);
  }
  return form;
}

function whole(branch: Branch, at: number): Section {
  const message = branch.at(at);
  const images = imagesOf(message).length;
  const heading = `${handleOf(at)} User${images > 0 ? ` (${images} attached image(s) not shown)` : ""}:\n`;
  return { kind: "userWords", at, rope: [heading, ...fenced([quote(sourceOf(message))])] };
}

function shortened(branch: Branch, at: number, characters: number): Section {
  const rope = [`${handleOf(at)} User (shortened):\n`, ...fenced(opening(sourceOf(branch.at(at)), characters))];
  return { kind: "userWords", at, shortened: true, rope };
}
