/** What a model still had after a compaction, indexed so that each question about it costs little. */

/** The summary itself, the recent messages that were kept beside it, or the next request's fold. */
export type Carrier = "summary" | "tail" | "fold";

export type Fate =
  | { fate: "lost" }
  | { fate: "kept"; by: Carrier }
  /** `echo` is the line that restates it, where there is one. */
  | { fate: "partly"; by: Carrier; echo?: string };

export const LOST: Fate = { fate: "lost" };

/** A shorter line, such as `return null;`, stands in too many files to tell of one. */
const TELLING_LINE = 16;
/** A word on more lines than this says little of any, and would make the search quadratic. */
const MAX_LINES_OF_WORD = 50;
/** A line restates a text if it has this many of its words, or fewer that are much of one sentence. */
const RESTATED = { ofText: 4, ofSentence: 3, shareOfSentence: 0.4 };
/** A list may be restated over many lines, and then nearly all of its words are there. */
const SPREAD = { words: 10, share: 0.75 };
/** Shorter than the opening that a fold keeps of a message that does not fit. */
const OPENING_CHARACTERS = 80;

const WORD = /\p{sc=Han}|\p{sc=Hiragana}|\p{sc=Katakana}|[\p{L}\p{N}_]+/gu;
const WORD_CHARACTER = /[\w$]/;
const PATH = /[\p{L}\p{N}_.~/\\+-]+/gu;
const FILE_NAME = /^\W*\/\w|\w\.[a-z]{1,4}\b/;
const FILLER = new Set(
  `a about actually after all also alright am an and any anything are as at be because been before btw but by can could
  did do does don each else etc even for from get go had has have he her here his how i if in into is isn it its just
  let like ll m may maybe me more much must my need no not now of ok okay on one or other our out over please re s shall
  she should so some such t than thank thanks that the their them then there these they thing things think this those to
  too up us ve very want was we well were what when where which while who why will with would yeah yes you your`.split(
    /\s+/,
  ),
);

function squeezed(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/**
 * The words that carry a text's meaning, with their English endings dropped. Paths are not among them: a line that only
 * names the same file says nothing of what was asked.
 */
export function keywordsOf(text: string): Set<string> {
  const words =
    text
      .replace(/\S+/g, (run) => (FILE_NAME.test(run.slice(0, 300)) ? "" : run))
      .toLowerCase()
      .match(WORD) ?? [];
  return new Set(words.flatMap((word) => (FILLER.has(word) ? [] : word.replace(/(?<=...)(?:ing|ed|es|e|s)$/, ""))));
}

/** Lines that are long enough to be recognised elsewhere, without their indentation. */
export function tellingLines(lines: readonly string[]): string[] {
  return lines.map((line) => line.trim()).filter((line) => line.length >= TELLING_LINE);
}

export class HeldText {
  readonly carrier: Carrier;
  readonly #text: string;
  readonly #lines: string[];
  readonly #lineSet: Set<string>;
  readonly #paths = new Set<string>();
  #linesOfWord: Map<string, number[]> | undefined;

  constructor(carrier: Carrier, text: string) {
    this.carrier = carrier;
    this.#text = squeezed(text);
    this.#lineSet = new Set(text.split("\n").map((line) => line.trim()));
    this.#lines = [...this.#lineSet];
    for (const [path] of text.matchAll(PATH)) {
      this.#paths.add(path.replaceAll("\\", "/").replace(/^(?:\.{0,2}\/)+|\.{1,3}$/g, ""));
    }
  }

  /** Whatever its spacing, but not as part of a longer word or number. */
  holds(phrase: string): boolean {
    const wanted = squeezed(phrase);
    if (wanted === "") return false;
    const joins = (at: number): boolean =>
      WORD_CHARACTER.test(this.#text[at - 1] ?? "") && WORD_CHARACTER.test(this.#text[at] ?? "");
    for (let at = this.#text.indexOf(wanted); at >= 0; at = this.#text.indexOf(wanted, at + wanted.length)) {
      if (!joins(at) && !joins(at + wanted.length)) return true;
    }
    return false;
  }

  holdsLine(line: string): boolean {
    return this.#lineSet.has(line);
  }

  /** Whether this very path stands here: `a/index.ts` does not name `index.ts`. */
  names(path: string): boolean {
    return path.match(PATH)?.[0] === path ? this.#paths.has(path) : this.holds(path);
  }

  /** The line that best restates a text, if any shares enough with it to be about the same thing. */
  echoOf(text: string): string | undefined {
    const sentences = text.split(/[.?!;]\s|[\n。]/).map(keywordsOf);
    const needs = sentences.map((words) => ({
      words,
      needed: Math.max(RESTATED.ofSentence, words.size * RESTATED.shareOfSentence),
    }));
    // A long text shares a few words with any line by chance.
    const all = keywordsOf(text);
    needs.push({ words: all, needed: Math.max(RESTATED.ofText, all.size / 6) });
    let best = { line: -1, strength: 0 };
    for (const { words, needed } of needs) {
      const sharedByLine = new Map<number, number>();
      for (const line of [...words].flatMap((word) => this.#linesWith(word))) {
        const shared = (sharedByLine.get(line) ?? 0) + 1;
        sharedByLine.set(line, shared);
        if (shared >= needed && shared / needed > best.strength) best = { line, strength: shared / needed };
      }
    }
    return this.#lines[best.line];
  }

  hasMostWordsOf(text: string): boolean {
    const words = [...keywordsOf(text)];
    const found = words.filter((word) => this.#linesWith(word).length > 0);
    return words.length >= SPREAD.words && found.length >= words.length * SPREAD.share;
  }

  #linesWith(word: string): number[] {
    if (!this.#linesOfWord) {
      this.#linesOfWord = new Map();
      for (const [index, line] of this.#lines.entries()) {
        for (const found of keywordsOf(line)) {
          const lines = this.#linesOfWord.get(found) ?? [];
          this.#linesOfWord.set(found, lines);
          lines.push(index);
        }
      }
    }
    const lines = this.#linesOfWord.get(word) ?? [];
    return lines.length > MAX_LINES_OF_WORD ? [] : lines;
  }
}

/** Kept if it stands whole somewhere, and partly if its opening does or the summary restates it. */
export function fateOfText(text: string, held: readonly HeldText[]): Fate {
  // A word or two, such as "yes", may stand anywhere by chance.
  const isBrief = text.length < TELLING_LINE;
  const whole = held.find((place) => (isBrief ? text !== "" && place.holdsLine(text) : place.holds(text)));
  if (whole) return { fate: "kept", by: whole.carrier };
  const opening = text.length > OPENING_CHARACTERS ? text.slice(0, OPENING_CHARACTERS).replace(/\w+$/, "") : "";
  const begun = opening.length >= TELLING_LINE && held.find((place) => place.holds(opening));
  if (begun) return { fate: "partly", by: begun.carrier };
  // Only a summary paraphrases. The rest is mostly code and output, which shares words with a request by chance.
  const summary = held.find(({ carrier }) => carrier === "summary");
  const echo = summary?.echoOf(text);
  return echo || summary?.hasMostWordsOf(text) ? { fate: "partly", by: "summary", echo } : LOST;
}
