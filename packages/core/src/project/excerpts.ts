/** Which lines of a file answer a match. The text always comes from the file as it is now. */

import type { Settings } from "../config/schema.ts";
import { checksum } from "../planner/checksum.ts";
import { parseRequest } from "../retrieval/query.ts";
import { TextIndex } from "../retrieval/text-index.ts";
import type { Match } from "./matches.ts";
import type { Declaration } from "./source.ts";

/** `goesOnTo` is the last line of a declaration that is cut short. `of` is how many declarations the file has. */
export type Excerpt =
  | { kind: "lines"; start: number; end: number; goesOnTo?: number }
  | { kind: "outline"; declarations: Declaration[]; of: number };

export interface LiveFile {
  lines: readonly string[];
  /** As they were when it was indexed. */
  declarations: readonly Declaration[];
}

type Sizes = Pick<Settings["project"], "snippetLines" | "snippetOverlapLines">;

export function markOf(line: string): string {
  return checksum([line.trim()]).slice(0, 8);
}

export function excerptFor(match: Match, file: LiveFile, request: string, sizes: Sizes): Excerpt | undefined {
  const { lines } = file;
  const { snippetLines } = sizes;
  const marks = lines.map(markOf);
  if (match.kind === "declaration") {
    const [found] = located(match.declaration, marks);
    if (!found) return undefined;
    const start = found.end - found.start < snippetLines ? found.start : Math.max(found.start, found.line - 10);
    const end = Math.min(found.end, start + snippetLines - 1);
    return { kind: "lines", start, end, goesOnTo: end < found.end ? found.end : undefined };
  }
  if (lines.length <= snippetLines) return { kind: "lines", start: 1, end: lines.length };
  const declarations = file.declarations.flatMap((declaration) => located(declaration, marks));
  if (match.kind === "line") return around(match.line, lines.length, declarations, snippetLines);
  if (declarations.length < 2) return bestWindow(lines, request, sizes);
  const longest = new Set(declarations.toSorted((a, b) => b.end - b.start - (a.end - a.start)).slice(0, snippetLines));
  return { kind: "outline", declarations: declarations.filter((each) => longest.has(each)), of: declarations.length };
}

/** Where a declaration is now: in its old place, or at the one line that reads as its own did. */
function located(declaration: Declaration, marks: readonly string[]): Declaration[] {
  const { mark, start, line, end } = declaration;
  const now = marks[line - 1] === mark ? line : marks.indexOf(mark) + 1;
  if (now === 0 || (now !== line && now !== marks.lastIndexOf(mark) + 1)) return [];
  const shift = now - line;
  return [{ ...declaration, start: Math.max(1, start + shift), line: now, end: Math.min(marks.length, end + shift) }];
}

function around(line: number, length: number, declarations: Declaration[], most: number): Excerpt | undefined {
  if (line > length) return undefined;
  const holder = declarations.findLast(({ start, end }) => start <= line && line <= end && end - start < most);
  if (holder) return { kind: "lines", start: holder.start, end: holder.end };
  const reach = Math.floor(most / 4);
  return { kind: "lines", start: Math.max(1, line - reach), end: Math.min(length, line + reach) };
}

/** The window that has most of the request's words, or else the first. */
function bestWindow(lines: readonly string[], request: string, { snippetLines, snippetOverlapLines }: Sizes): Excerpt {
  const step = snippetLines - Math.min(snippetOverlapLines, Math.floor(snippetLines / 2));
  const windows = new TextIndex<number>({ neighbours: false });
  for (let from = 0; from < lines.length; from += step) {
    const start = Math.min(from, lines.length - snippetLines);
    windows.add(start + 1, lines.slice(start, start + snippetLines).join("\n"));
  }
  const start = windows.search(parseRequest(request), { limit: 1 })[0]?.item ?? 1;
  return { kind: "lines", start, end: start + snippetLines - 1 };
}
