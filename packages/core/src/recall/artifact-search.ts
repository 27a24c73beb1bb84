import { boundary } from "../fold/excerpt.ts";
import type { Branch } from "../history/branch.ts";
import { counted } from "../usage/figures.ts";
import { positionsOf } from "./handles.ts";
import { countOnPage, type Page, pageOf } from "./pages.ts";
import { checkedQuery, RECALL_TOOL } from "./tools.ts";

export interface ArtifactRequest {
  artifactId: string;
  query: string;
  maxMatches?: number;
}

const LINES_AROUND = 2;
const LINE_CHARACTERS = 400;

/** What the page's frame and heading leave. */
const SHARE_OF_PAGE = 0.55;

/** The position of the tool result that a handle names. */
export function artifactPosition(branch: Branch, artifactId: string): number {
  const [at = -1, ...others] = positionsOf(branch, artifactId);
  if (others.length > 0) throw new Error("Give one handle, such as #12, and not a range.");
  if (branch.at(at).role !== "toolResult")
    throw new Error(`That is not a tool result. Read it with ${RECALL_TOOL.name}.`);
  return at;
}

/** The first lines that hold the query, with their neighbours, numbered as grep does it. */
export function searchArtifact(
  { heading, text }: { heading: string; text: string },
  { query, maxMatches }: { query: string; maxMatches: number },
  pageTokens: number,
): Page {
  if (query === "" || /[\r\n]/.test(query)) throw new Error("Give `query` as some text from one line.");
  const pattern = literalPattern(checkedQuery(query));
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const matches = lines.flatMap((line, index) => (pattern.test(line) ? index : []));
  const size = counted(lines.length, "line");
  if (matches.length === 0)
    return [{ type: "text", text: `${heading}\nNo match in its ${size}. The query is literal.` }];

  const shown: string[] = [];
  let [next, taken, left] = [0, 0, pageTokens * SHARE_OF_PAGE];
  for (const match of matches.slice(0, maxMatches)) {
    const from = Math.max(next, match - LINES_AROUND);
    const group = lines
      .slice(from, match + LINES_AROUND + 1)
      .map((line, index) => numbered(line, from + index, pattern));
    left -= countOnPage(group.join("\n"));
    if (left < 0 && taken > 0) break;
    shown.push(...(taken > 0 && from > next ? ["--"] : []), ...group);
    [next, taken] = [from + group.length, taken + 1];
  }
  const rest = matches.filter((match) => match >= next).length;
  const found = `${matches.length} of its ${size} match${rest > 0 ? `; the last ${rest} are not shown` : ""}`;
  return pageOf([{ heading: `${heading}\n${found}`, text: shown.join("\n") }], 1, pageTokens);
}

function numbered(line: string, index: number, pattern: RegExp): string {
  const at = line.search(pattern);
  const from = line.length > LINE_CHARACTERS ? boundary(line, Math.max(0, at - LINE_CHARACTERS / 4)) : 0;
  const to = boundary(line, from + LINE_CHARACTERS);
  return `${index + 1}${at < 0 ? "-" : ":"}${from > 0 ? "…" : ""}${line.slice(from, to)}${to < line.length ? "…" : ""}`;
}

/** Matches a text as it is, in any case. */
function literalPattern(text: string): RegExp {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "iu");
}
