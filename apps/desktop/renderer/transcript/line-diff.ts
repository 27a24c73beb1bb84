import { diffArrays } from "diff";

export interface DiffLine {
  change: "added" | "removed" | "same";
  text: string;
}

/** Past this many differing lines, the search for common ones costs more than it shows. */
const MAX_EDIT_LENGTH = 500;

function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}

function marked(lines: string[], change: DiffLine["change"]): DiffLine[] {
  return lines.map((text) => ({ change, text }));
}

export function lineDiff(before: string, after: string): DiffLine[] {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const changes = diffArrays(oldLines, newLines, { maxEditLength: MAX_EDIT_LENGTH });
  if (!changes) return [...marked(oldLines, "removed"), ...marked(newLines, "added")];
  return changes.flatMap(({ added, removed, value }) => marked(value, added ? "added" : removed ? "removed" : "same"));
}
