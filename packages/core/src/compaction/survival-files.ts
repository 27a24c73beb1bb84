import type { Exchange } from "../history/branch.ts";
import { textOf } from "../history/message.ts";
import { type Quote, textOfRope } from "../history/quote.ts";
import { RECALL_TOOL } from "../recall/tools.ts";
import { sum } from "../usage/apportion.ts";
import type { FileEvent, FilePath } from "../working-set/file-event.ts";
import { eventsOf } from "../working-set/tool-events.ts";
import { type Fate, type HeldText, LOST, tellingLines } from "./survival-text.ts";

/** `kept` means its text, and `partly` its name. `entryId` is the result of its last use. */
export type FileSurvival = Fate & { path: string; entryId: string; modified: boolean };

/** A result that brought back lost text. `share` is how much of the result that is. */
export interface Refetch {
  /** Null where the text cannot be placed in a file. */
  path: string | null;
  entryId: string;
  share: number;
}

interface UsedFile {
  entryId: string;
  modified: boolean;
  lines: Set<string>;
}

/** Some of the lines that were ever seen of a file have since been edited away. */
const MOST_OF_FILE = 0.8;
/** Different files share a few lines, such as imports. A file that was moved or copied shares many. */
const REFETCHED = { characters: 80, shareOfOtherFile: 0.5 };

/** No real path has this many folders. */
const MOST_ENDINGS = 100;

/** The project's text that a stretch of exchanges showed, and what became of it. */
export class SeenFiles {
  readonly #project: FilePath;
  readonly #used = new Map<string, UsedFile>();
  /** Searches, diffs and all other output included. */
  readonly #lines = new Set<string>();
  #bearers: Map<string, string[]> | undefined;

  constructor(exchanges: readonly Exchange[], project: FilePath) {
    this.#project = project;
    for (const exchange of exchanges) {
      for (const event of eventsOf(exchange, project)) this.#see(event, exchange.result.id);
      for (const line of tellingLines(textOf(exchange.result).split("\n"))) this.#lines.add(line);
    }
  }

  #see(event: FileEvent, entryId: string): void {
    const lines = linesOf(event);
    for (const line of lines) this.#lines.add(line);
    if (event.kind === "printed" || event.kind === "searched" || event.kind === "changed") return;
    const file = this.#used.get(event.path.key) ?? { entryId, modified: false, lines: new Set() };
    this.#used.set(event.path.key, file);
    if ("whole" in event && event.whole) file.lines.clear();
    for (const line of lines) file.lines.add(line);
    file.entryId = entryId;
    file.modified ||= event.kind === "edited" || event.kind === "written";
  }

  /** The files that the model chose, and not those that a search happened to match. */
  survival(held: readonly HeldText[]): FileSurvival[] {
    return [...this.#used].map(([key, { entryId, modified, lines }]) => {
      const path = this.#shown(key);
      // `index.ts` names a file only if no other one ends so.
      const names = endingsOf(key).filter((ending) => ending === path || this.#endings().get(ending)?.length === 1);
      return { path, entryId, modified, ...fateOfFile(names, [...lines], held) };
    });
  }

  /** Each lost line counts once, when it first comes back. Running a check again asks for news, so it is no refetch. */
  refetches(later: readonly Exchange[], held: readonly HeldText[]): Refetch[] {
    const back = new Set<string>();
    const isLost = (line: string): boolean =>
      this.#lines.has(line) && !back.has(line) && !held.some((place) => place.holdsLine(line));
    return later.flatMap((exchange) => {
      const events = eventsOf(exchange, this.#project);
      const found = fetchedBy(exchange, events).flatMap(({ key, lines, weight }) => {
        const lost = lines.filter(isLost);
        const share = sizeOf(lost) / sizeOf(lines);
        const isKnown = exchange.call.name === RECALL_TOOL.name || (key !== null && this.#used.has(key));
        if (sizeOf(lost) < REFETCHED.characters || (!isKnown && share < REFETCHED.shareOfOtherFile)) return [];
        return { path: key && this.#shown(key), entryId: exchange.result.id, share: share * weight };
      });
      for (const line of events.flatMap(linesOf)) back.add(line);
      return found;
    });
  }

  /** Whether a value is the name or the path of one of the files. */
  isFile(value: string): boolean {
    return this.#endings().has(value.replace(/^\.?\//, ""));
  }

  /** Each path ending, once for every file that it could mean. */
  #endings(): Map<string, string[]> {
    this.#bearers ??= Map.groupBy([...this.#used.keys()].flatMap(endingsOf), (ending) => ending);
    return this.#bearers;
  }

  #shown(key: string): string {
    return key.startsWith(`${this.#project.key}/`) ? key.slice(this.#project.key.length + 1) : key;
  }
}

/** What a result showed, by file. `weight` is a passage's part of the result. */
function fetchedBy(exchange: Exchange, events: FileEvent[]): { key: string | null; lines: string[]; weight: number }[] {
  if (exchange.call.name === RECALL_TOOL.name) {
    return [{ key: null, lines: tellingLines(textOf(exchange.result).split("\n")), weight: 1 }];
  }
  const shown = events.filter(({ kind }) => kind === "read" || kind === "searched" || kind === "printed");
  const byFile = Map.groupBy(shown, (event) => (event.kind === "printed" ? null : event.path.key));
  const passages = [...byFile].map(([key, ofFile]) => ({ key, lines: ofFile.flatMap(linesOf) }));
  const total = sum(passages.map(({ lines }) => sizeOf(lines)));
  return passages.map((passage) => ({ ...passage, weight: sizeOf(passage.lines) / total }));
}

function fateOfFile(names: string[], lines: string[], held: readonly HeldText[]): Fate {
  const naming = held.filter((place) => names.some((name) => place.names(name)));
  const holdsText = (place: HeldText): boolean =>
    lines.length > 0 && lines.filter((line) => place.holdsLine(line)).length >= lines.length * MOST_OF_FILE;
  const holder = naming.find(holdsText);
  if (holder) return { fate: "kept", by: holder.carrier };
  return naming[0] ? { fate: "partly", by: naming[0].carrier } : LOST;
}

/** `a/b.ts` and `b.ts`, for `/a/b.ts`. */
function endingsOf(key: string): string[] {
  return [...key.matchAll(/\//g)].slice(-MOST_ENDINGS).map(({ index }) => key.slice(index + 1));
}

function linesOf(event: FileEvent): string[] {
  const textsOf = (lines: Quote[]): string[] => tellingLines(lines.map((line) => textOfRope([line])));
  if (event.kind === "printed") return textsOf(event.lines);
  if (event.kind === "edited") return tellingLines(textOfRope([event.newText]).split("\n"));
  return "passage" in event ? textsOf(event.passage.lines) : [];
}

function sizeOf(lines: readonly string[]): number {
  return sum(lines.map((line) => line.length));
}
