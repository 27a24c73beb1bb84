import { type Quote, quote, textOfRope } from "../history/quote.ts";
import type { FileEvent, FilePath } from "./file-event.ts";
import { passagesOfSearch } from "./search-output.ts";
import type { Command, Pipeline, Word } from "./shell-script.ts";

export interface Place {
  folder: FilePath;
  pathOf(word: Word | undefined): FilePath | undefined;
}

/** A run of a file's lines that a pipeline prints. */
interface Window {
  path: FilePath;
  start: number | undefined;
  count: number;
  /** Whether each line starts with its number and a tab. */
  numbered: boolean;
}

type Range = Omit<Window, "path"> & { operands: Word[] };

const ALL = Number.POSITIVE_INFINITY;
const TRIMMED_LINES = 3;
const SEARCH_FLAGS_WITH_VALUE = /^-(?:[ABCefgmtT]|-(?:glob|type|include|exclude|max-count|regexp))$/;
const SEARCH_FLAGS_WITHOUT_LINES = /^-[A-Za-z]*[clLoqhb]|^--(?:count|files|only|json|heading|replace|vimgrep|column)/;

/** The file text in a pipeline's output, where it is certain which lines of which file they are. */
export function readsOf(pipeline: Pipeline, lines: Quote[], place: Place): FileEvent[] | undefined {
  const [first, ...filters] = pipeline;
  if (!first) return undefined;
  if (/^(?:e?grep|rg)$/.test(first.words[0]?.text ?? "")) {
    const keepsOrder = filters.every((filter) => rangeOf(filter)?.operands.length === 0);
    return keepsOrder ? searchOf(first, lines, place) : undefined;
  }
  const window = windowOf(pipeline, place);
  if (!window || lines.length > window.count) return undefined;
  const { path, start, count, numbered } = window;
  const shown = numbered ? withoutNumbers(lines) : lines;
  const last = shown?.at(-1);
  if (!shown || !last) return undefined;
  // Output that falls just short of the range may only have had its blank last lines trimmed.
  const whole = start === 1 && lines.length + TRIMMED_LINES < count;
  // The read tool shows a file's final line feed as one more, empty line. So does this, where it has seen the end.
  const ending = whole && last.source.text.endsWith("\n") ? [quote(last.source, last.source.text.length)] : [];
  return [{ kind: "read", path, passage: { start, lines: [...shown, ...ending] }, whole }];
}

function windowOf(pipeline: Pipeline, place: Place): Window | undefined {
  let window: Window | undefined;
  for (const command of pipeline) {
    const range = rangeOf(command);
    if (!range || range.operands.length !== (window ? 0 : 1)) return undefined;
    const path = window?.path ?? place.pathOf(range.operands[0]);
    if (!path) return undefined;
    const outer: Window = window ?? { path, start: 1, count: ALL, numbered: false };
    const skipped = (range.start ?? 1) - 1;
    window = {
      path,
      start: outer.start && range.start && outer.start + skipped,
      count: Math.min(range.count, outer.count - skipped),
      numbered: outer.numbered || range.numbered,
    };
  }
  return window;
}

/** The lines of its input that `cat`, `nl`, `head`, `tail` or `sed -n` passes on. */
function rangeOf({ words }: Command): Range | undefined {
  const text = words.map((word) => word.text).join("\0");
  const match = (pattern: RegExp): string[] | undefined => pattern.exec(`${text}\0`) ?? undefined;
  const range = (found: string[], start: number | undefined, count: number, numbered = false): Range => ({
    start,
    count,
    numbered,
    operands: words.slice((found[0] ?? "").split("\0").length - 1),
  });
  const numbered = match(/^(?:cat\0-n|nl\0-ba)\0/);
  if (numbered) return range(numbered, 1, ALL, true);
  const cat = match(/^cat\0/);
  if (cat) return range(cat, 1, ALL);
  const sed = match(/^sed\0-n\0(\d+)(?:,(\d+|\$))?p\0/);
  if (sed) return range(sed, Number(sed[1]), sed[2] === "$" ? ALL : Number(sed[2] ?? sed[1]) - Number(sed[1]) + 1);
  const end = match(/^(head|tail)\0(?:(?:-n\0?|-)(\+?)(\d+)\0)?/);
  if (!end) return undefined;
  if (end[2]) return range(end, Number(end[3]), ALL);
  return range(end, end[1] === "head" ? 1 : undefined, Number(end[3] ?? 10));
}

function withoutNumbers(lines: Quote[]): Quote[] | undefined {
  const prefixes = lines.map((line) => /^ *\d+(?:\t|$)/.exec(textOfRope([line]))?.[0].length);
  if (prefixes.includes(undefined)) return undefined;
  return lines.map((line, index) => quote(line.source, line.start + (prefixes[index] ?? 0), line.end));
}

function searchOf({ words }: Command, lines: Quote[], place: Place): FileEvent[] | undefined {
  const flags = words.map((word) => word.text).filter((text) => /^-\S+$/.test(text));
  if (flags.some((flag) => SEARCH_FLAGS_WITHOUT_LINES.test(flag))) return undefined;
  const operands = words.filter(
    (word, index) => !/^-\S+$/.test(word.text) && !SEARCH_FLAGS_WITH_VALUE.test(words[index - 1]?.text ?? ""),
  );
  const targets = operands.slice(flags.includes("-e") ? 1 : 2);
  const only = targets.length === 1 && /[^/.]\.\w+$/.test(targets[0]?.text ?? "") ? targets[0] : undefined;
  const named = lines[0] && only && textOfRope([lines[0]]).startsWith(only.text);
  return passagesOfSearch(lines, {
    file: named ? undefined : place.pathOf(only),
    folder: place.folder,
    numbered: flags.some((flag) => /^-[A-Za-z]*n|^--line-number/.test(flag)),
    withContext: flags.some((flag) => /^-[A-Za-z]*[ABC]|^--(?:after-|before-)?context/.test(flag)),
  });
}
