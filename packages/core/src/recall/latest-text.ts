import { captionOf } from "../fold/file-text.ts";
import { handleOf } from "../history/branch.ts";
import { textOfRope } from "../history/quote.ts";
import type { Line } from "../working-set/fragment.ts";
import type { KnownFile } from "../working-set/known-file.ts";
import type { Excerpt } from "../working-set/selection.ts";
import type { Workspace } from "../working-set/workspace.ts";
import type { Passage } from "./pages.ts";

const MOST_FILES = 3;
const LONG_FILE = 6000;
const LINES_AROUND = { before: 4, after: 36 };
const LISTED = { characters: 3000, ofFile: 8, lineLength: 200 };

const NAME = /^[\p{L}_][\p{L}\p{N}_]+$/u;
const DECLARES = "function\\*?|class|interface|type|enum|const|let|var|def|fn|func|struct|trait|module|define";

/**
 * If a query is a known file's path, or a name in one: that text with all edits applied. No single message holds it,
 * as a read is dated by the first edit after it.
 */
export function latestText(workspace: Workspace, query: string): Passage[] {
  const known = latestFirst(workspace);
  const words = query.split(/\s+/).map(bare);
  const whole = filesAt(known, bare(query));
  if (whole.length > 0) return whole.flatMap(wholeOf);
  const named = words.flatMap((word) => (/[./\\]/.test(word) ? filesAt(known, word) : []));
  const names = words.filter((word) => NAME.test(word));
  if (named.length > 0) return names.flatMap((name) => aroundName(named, name)).slice(0, 1);
  return words.length === 1 ? names.flatMap((name) => aroundName(known, name)) : [];
}

/**
 * If a query is one word: the lines of the files in use that hold it, as grep would show them. A name is often in a
 * file many times, and an excerpt shows only one of those places.
 */
export function linesHolding(workspace: Workspace, query: string): Passage[] {
  const name = bare(query);
  if (!NAME.test(name)) return [];
  const pattern = new RegExp(String.raw`(?<![\p{L}\p{N}_])${name}(?![\p{L}\p{N}_])`, "u");
  const passages: Passage[] = [];
  let left = LISTED.characters;
  for (const file of latestFirst(workspace)) {
    const all = file.fragments.flatMap(({ lines, start }) =>
      lines.map((line, at) => ({ line, number: start && start + at })),
    );
    const found = all.flatMap((each, at) =>
      each.line.text.includes(name) && pattern.test(each.line.text) ? { ...each, at } : [],
    );
    // Work goes on near the last edit.
    const editAt = Math.max(
      0,
      all.findLastIndex(({ line }) => line.editedAt === file.modifiedAt && line.editedAt >= 0),
    );
    const nearest = found.toSorted((a, b) => Math.abs(a.at - editAt) - Math.abs(b.at - editAt)).slice(0, LISTED.ofFile);
    const shown = found.filter((each) => nearest.includes(each) && each.line.text.length <= LISTED.lineLength);
    if (shown.length === 0) continue;
    const text = shown.map(({ line, number }) => `${number ?? "?"}:${line.text}`).join("\n");
    const isDated = shown.some(({ line }) => line.seenAt < file.changedAt);
    const remark = isDated ? ` (may have changed at ${handleOf(file.changedAt)})` : "";
    const heading = `${headingOf(file)} ${shown.length} of the ${found.length} known lines with that word, each after its number${remark}`;
    left -= heading.length + text.length;
    if (left < 0) break;
    passages.push({ heading, text });
  }
  return passages;
}

function latestFirst({ files }: Workspace): KnownFile[] {
  const lastSeen = (file: KnownFile): number => Math.max(file.usedAt, file.matchedAt);
  return [...files.values()].sort((a, b) => lastSeen(b) - lastSeen(a));
}

function headingOf(file: KnownFile): string {
  return `File ${textOfRope(file.path.spelling)}, with your edits applied.`;
}

/** Without the quotes or the brackets of a call that a model may put around a name. */
function bare(word: string): string {
  return word.replace(/^[`'"]|(?:\(\))?[`'"]?$/g, "");
}

function filesAt(files: KnownFile[], path: string): KnownFile[] {
  const ending = `/${path.replaceAll("\\", "/").replace(/^\.?\//, "")}`;
  return files.filter((file) => file.path.key.endsWith(ending)).slice(0, MOST_FILES);
}

/** A long file runs over several pages, so the place of its last edit comes first. */
function wholeOf(file: KnownFile): Passage[] {
  const all = file.fragments.map((fragment) => passageOf(file, { fragment, from: 0, to: fragment.lines.length }));
  if (all.reduce((sum, { text = "" }) => sum + text.length, 0) < LONG_FILE) return all;
  const lastEdit = file.modifiedAt < 0 ? [] : around(file, ({ editedAt }) => editedAt === file.modifiedAt);
  return [
    { heading: "This file is long. For one place in it, ask for its path and a name there." },
    ...lastEdit,
    ...all,
  ];
}

/** Where a name is declared or, failing that, first stands in the file used last. A plain word must be declared. */
function aroundName(files: KnownFile[], name: string): Passage[] {
  const end = String.raw`(?![\p{L}\p{N}_])`;
  const declaration = String.raw`\b(?:${DECLARES})\s+${name}${end}|^\s*(?:\w+\s+)*#?${name}\s*\(.*\{\s*$`;
  const use = String.raw`(?<![\p{L}\p{N}_])${name}${end}`;
  for (const source of /.\p{Lu}|_/u.test(name) ? [declaration, use] : [declaration]) {
    const pattern = new RegExp(source, "u");
    for (const file of files) {
      const found = around(file, ({ text }) => text.includes(name) && pattern.test(text));
      if (found.length > 0) return found;
    }
  }
  return [];
}

/** The lines around the first that is wanted, if any is. */
function around(file: KnownFile, isWanted: (line: Line) => boolean): Passage[] {
  const fragment = file.fragments.find(({ lines }) => lines.some(isWanted));
  if (!fragment) return [];
  const at = fragment.lines.findIndex(isWanted);
  const to = Math.min(fragment.lines.length, at + LINES_AROUND.after);
  return [passageOf(file, { fragment, from: Math.max(0, at - LINES_AROUND.before), to })];
}

function passageOf(file: KnownFile, excerpt: Excerpt): Passage {
  const lines = excerpt.fragment.lines.slice(excerpt.from, excerpt.to);
  return {
    heading: `${headingOf(file)} ${captionOf(file, excerpt)}`,
    text: lines.map(({ text }) => text).join("\n"),
  };
}
