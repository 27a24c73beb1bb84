import { AT, CHARACTER_FEATURES } from "./features.ts";

const CLASS = {
  lower: 0,
  upper: 1,
  digit: 2,
  symbol: 3,
  space: 4,
  lineBreak: 5,
  alphabet: 6,
  ideograph: 7,
  rare: 8,
  rule: 9,
  tab: 10,
};

/** Inclusive ranges of UTF-16 code units. A later range overrides an earlier one. */
const RANGES: readonly (readonly [number, number, number])[] = [
  [0x0000, 0xffff, CLASS.rare],
  [0x0020, 0x007e, CLASS.symbol],
  [0x0061, 0x007a, CLASS.lower],
  [0x0041, 0x005a, CLASS.upper],
  [0x0030, 0x0039, CLASS.digit],
  [0x0020, 0x0020, CLASS.space],
  [0x0009, 0x0009, CLASS.tab],
  [0x000d, 0x000d, CLASS.space],
  [0x000a, 0x000a, CLASS.lineBreak],
  [0x00c0, 0x0e7f, CLASS.alphabet], // Accented Latin, Greek, Cyrillic, Hebrew, Arabic, Indic scripts, Thai
  [0x1e00, 0x1fff, CLASS.alphabet], // Vietnamese
  [0x2500, 0x259f, CLASS.rule], // Box drawing
  [0x2e80, 0xd7ff, CLASS.ideograph], // Chinese, Japanese, Korean
  [0xff00, 0xffef, CLASS.ideograph], // Full-width forms
];

/** Tokenizers split where the kind of character changes, so a character's cost depends on the one before it. */
function featureOf(previous: number, current: number): number {
  const afterLetter = previous === CLASS.lower || previous === CLASS.upper;
  const afterSymbol = previous === CLASS.symbol || previous === CLASS.rule;
  switch (current) {
    case CLASS.lower:
      return afterLetter ? AT.letter : previous === CLASS.digit ? AT.hump : AT.wordStart;
    case CLASS.upper:
      if (previous === CLASS.upper) return AT.capitalRun;
      return afterLetter || previous === CLASS.digit ? AT.hump : AT.wordStart;
    case CLASS.digit:
      return previous === CLASS.digit ? AT.digit : AT.hump;
    case CLASS.symbol:
      return afterSymbol ? AT.symbolRun : AT.symbolStart;
    case CLASS.rule:
      return previous === CLASS.rule ? AT.repeat : afterSymbol ? AT.symbolRun : AT.symbolStart;
    case CLASS.tab:
      return previous === CLASS.tab ? AT.repeat : AT.tab;
    case CLASS.space:
      return previous === CLASS.space ? AT.repeat : AT.space;
    case CLASS.lineBreak:
      return previous === CLASS.lineBreak ? AT.repeat : afterSymbol ? AT.breakAfterSymbol : AT.lineBreak;
    case CLASS.alphabet:
      return AT.alphabet;
    case CLASS.ideograph:
      return AT.ideograph;
    default:
      return AT.rare;
  }
}

const CLASS_OF = new Uint8Array(0x10000);
for (const [first, last, characterClass] of RANGES) CLASS_OF.fill(characterClass, first, last + 1);

for (const character of "-=*#_") CLASS_OF[character.charCodeAt(0)] = CLASS.rule;

const FEATURE_OF_PAIR = Uint8Array.from({ length: 256 }, (_, pair) => featureOf(pair >> 4, pair & 15));

const tally = new Int32Array(CHARACTER_FEATURES);

/** Adds the characters of `text` to `counts`: two table look-ups each, and no branch. */
export function countCharacters(text: string, counts: number[]): void {
  let previous = CLASS.lineBreak;
  for (let index = 0, length = text.length; index < length; index++) {
    const current = CLASS_OF[text.charCodeAt(index)] as number;
    (tally[FEATURE_OF_PAIR[(previous << 4) | current] as number] as number)++;
    previous = current;
  }
  for (let feature = 0; feature < CHARACTER_FEATURES; feature++) {
    (counts[feature] as number) += tally[feature] as number;
    tally[feature] = 0;
  }
}

const ESCAPED = ["\n", "\t", '"', "\\"];

/** How many of the characters that JSON commonly escapes `text` holds. */
export function countEscapes(text: string): number {
  let count = 0;
  for (const character of ESCAPED) {
    for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  }
  return count;
}
