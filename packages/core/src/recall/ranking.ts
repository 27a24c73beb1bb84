/** A text that matches a query: its place in the list searched, and the offset of its best match. */
export interface Hit {
  index: number;
  offset: number;
}

/** BM25's usual constants. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;

/** The newest text scores this much more than the oldest would. */
const RECENCY = 0.3;

const MOST_TERMS = 24;

/** Matches this close together count as one place. */
const NEAR = 300;
const MOST_MATCHES = 200;

const UNSPACED = /[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}]{2,}/gu;

/**
 * Ranks texts, given oldest first. The newest that holds the whole query leads, as it is the latest word on a path or
 * an identifier. The others that hold it follow, and then those with only some of its words.
 */
export function rank(texts: readonly string[], query: string): Hit[] {
  const phrase = literalPattern(query.trim());
  const terms = termsOf(query).map((term) => {
    const pattern = literalPattern(term, "giu");
    const offsets = texts.map((text) => offsetsIn(text, pattern));
    const holders = offsets.filter((found) => found.length > 0).length;
    return { offsets, rarity: Math.log(1 + (texts.length - holders + 0.5) / (holders + 0.5)) };
  });
  const meanLength = texts.reduce((sum, text) => sum + text.length, 0) / texts.length;
  const scored = texts.flatMap((text, index) => {
    const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * text.length) / meanLength);
    const found = terms.map(({ offsets, rarity }) => ({ offsets: offsets[index] ?? [], rarity }));
    const score = found.reduce(
      (sum, { offsets: { length }, rarity }) => sum + (rarity * length) / (length + damping),
      0,
    );
    const exactAt = text.search(phrase);
    return score > 0 || exactAt >= 0
      ? { index, exactAt, found, score: score * (1 + (RECENCY * index) / texts.length) }
      : [];
  });
  const latest = scored.findLast(({ exactAt }) => exactAt >= 0);
  const tier = (hit: (typeof scored)[number]): number => (hit === latest ? 2 : hit.exactAt >= 0 ? 1 : 0);
  return scored
    .sort((a, b) => tier(b) - tier(a) || b.score - a.score || b.index - a.index)
    .map(({ index, exactAt, found }) => ({ index, offset: exactAt >= 0 ? exactAt : densestOffset(found) }));
}

/** Matches a text as it is, in any case. */
export function literalPattern(text: string, flags = "iu"): RegExp {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), flags);
}

/** Paths and identifiers stay whole. Scripts without spaces are taken two characters at a time. */
function termsOf(query: string): string[] {
  const pairs = (query.match(UNSPACED) ?? []).flatMap((run) =>
    [...run].flatMap((character, index, all) => (index > 0 ? all[index - 1] + character : [])),
  );
  const words = query.replace(UNSPACED, " ").match(/[\p{L}\p{N}\p{M}_]+(?:[./\\-]+[\p{L}\p{N}\p{M}_]+)*/gu) ?? [];
  const terms = [...words.filter((word) => word.length > 1).map((word) => word.toLowerCase()), ...pairs];
  return [...new Set(terms)].slice(0, MOST_TERMS);
}

function offsetsIn(text: string, pattern: RegExp): number[] {
  const offsets: number[] = [];
  for (const { index } of text.matchAll(pattern)) if (offsets.push(index) === MOST_MATCHES) break;
  return offsets;
}

/** The match of the rarest term that has most of the others near it. */
function densestOffset(found: readonly { offsets: number[]; rarity: number }[]): number {
  const present = found.filter(({ offsets }) => offsets.length > 0).sort((a, b) => b.rarity - a.rarity);
  const near = (place: number): number =>
    present.filter(({ offsets }) => offsets.some((offset) => Math.abs(offset - place) < NEAR)).length;
  const places = (present[0]?.offsets ?? []).slice(0, 20).map((offset) => ({ offset, terms: near(offset) }));
  return places.sort((a, b) => b.terms - a.terms)[0]?.offset ?? 0;
}
