import { type Quote, quote, textOfRope } from "../history/quote.ts";
import { type FileEvent, type FilePath, type Passage, resolvePath } from "./file-event.ts";

export interface SearchForm {
  /** The one file that was searched. Without it, each line starts with its file's path, relative to `folder`. */
  file?: FilePath;
  folder: FilePath;
  numbered: boolean;
  /** Whether lines around each match were asked for, so that lines between `--` are consecutive. */
  withContext: boolean;
}

/** A search with more results than this was a survey, not a look at some code. */
const MOST_PASSAGES = 200;

const PATH_OF_MATCH = /^((?:[A-Za-z]:)?[^\s:]+):/;

/** The passages in the output of grep or ripgrep. Undefined if it does not have the form that its flags promise. */
export function passagesOfSearch(lines: readonly Quote[], form: SearchForm): FileEvent[] | undefined {
  const texts = lines.map((line) => textOfRope([line]));
  const events: FileEvent[] = [];
  let open: { key: string; passage: Passage } | undefined;
  let name = "";
  for (const [index, line] of lines.entries()) {
    const text = texts[index] ?? "";
    if (text === "--") {
      open = undefined;
      continue;
    }
    if (!form.file && !(name && startsWithName(text, name))) name = nameOfGroup(texts, index);
    if (!form.file && !name) return undefined;
    const path = form.file ?? resolvePath(form.folder, quote(line.source, line.start, line.start + name.length));
    const afterName = form.file ? 0 : name.length + 1;
    const digits = form.numbered ? /^\d+(?=[:-])/.exec(text.slice(afterName, afterName + 12))?.[0] : "";
    if (digits === undefined) return undefined;
    const start = digits ? Number(digits) : undefined;
    const follows = start ? start === (open?.passage.start ?? 0) + (open?.passage.lines.length ?? 0) : form.withContext;
    if (open?.key !== path.key || !follows) {
      if (events.length === MOST_PASSAGES) break;
      open = { key: path.key, passage: { start, lines: [] } };
      events.push({ kind: form.file ? "read" : "searched", path, passage: open.passage, whole: false });
    }
    open.passage.lines.push(quote(line.source, line.start + afterName + (digits ? digits.length + 1 : 0), line.end));
  }
  return events;
}

function startsWithName(text: string, name: string): boolean {
  return text.startsWith(name) && (text[name.length] === ":" || text[name.length] === "-");
}

/** A context line ends its path with a hyphen, which paths also hold. The match that follows has a colon there. */
function nameOfGroup(texts: readonly string[], from: number): string {
  const first = texts[from] ?? "";
  const candidates = texts
    .slice(from, from + 200)
    .flatMap((text) => PATH_OF_MATCH.exec(text)?.[1] ?? [])
    .filter((name) => /[./]/.test(name) && startsWithName(first, name));
  return candidates.reduce((a, b) => (b.length < a.length ? b : a), candidates[0] ?? "");
}
