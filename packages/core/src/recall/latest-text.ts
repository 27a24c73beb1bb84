import { captionOf } from "../fold/file-text.ts";
import { textOfRope } from "../history/quote.ts";
import type { KnownFile } from "../working-set/known-file.ts";
import type { Excerpt } from "../working-set/selection.ts";
import type { Workspace } from "../working-set/workspace.ts";
import type { Passage } from "./pages.ts";

const MOST_FILES = 3;
const LINES_AROUND = { before: 4, after: 36 };

const DECLARES = "function\\*?|class|interface|type|enum|const|let|var|def|fn|func|struct|trait|module|define";

/**
 * If a query is a known file's path, or a name in one: that text with all edits applied. No single message holds it,
 * as a read is dated by the first edit after it.
 */
export function latestText({ files }: Workspace, query: string): Passage[] {
  const lastSeen = (file: KnownFile): number => Math.max(file.usedAt, file.matchedAt);
  const known = [...files.values()].sort((a, b) => lastSeen(b) - lastSeen(a));
  const name = query.replace(/^[`'"]|(?:\(\))?[`'"]?$/g, "");
  const ending = `/${name.replaceAll("\\", "/").replace(/^\.?\//, "")}`;
  const named = known.filter(({ path }) => path.key.endsWith(ending)).slice(0, MOST_FILES);
  if (named.length > 0) {
    return named.flatMap((file) =>
      file.fragments.map((fragment) => passageOf(file, { fragment, from: 0, to: fragment.lines.length })),
    );
  }
  return /^[\p{L}_][\p{L}\p{N}_]+$/u.test(name) ? aroundName(known, name) : [];
}

/** Where a name is declared or, failing that, first stands in the file used last. A plain word must be declared. */
function aroundName(files: KnownFile[], name: string): Passage[] {
  const end = String.raw`(?![\p{L}\p{N}_])`;
  const declaration = String.raw`\b(?:${DECLARES})\s+${name}${end}|^\s*(?:\w+\s+)*#?${name}\s*\(.*\{\s*$`;
  const use = String.raw`(?<![\p{L}\p{N}_])${name}${end}`;
  for (const source of /.\p{Lu}|_/u.test(name) ? [declaration, use] : [declaration]) {
    const pattern = new RegExp(source, "u");
    for (const file of files) {
      for (const fragment of file.fragments) {
        const at = fragment.lines.findIndex(({ text }) => text.includes(name) && pattern.test(text));
        if (at < 0) continue;
        const to = Math.min(fragment.lines.length, at + LINES_AROUND.after);
        return [passageOf(file, { fragment, from: Math.max(0, at - LINES_AROUND.before), to })];
      }
    }
  }
  return [];
}

function passageOf(file: KnownFile, excerpt: Excerpt): Passage {
  const lines = excerpt.fragment.lines.slice(excerpt.from, excerpt.to);
  return {
    heading: `File ${textOfRope(file.path.spelling)}, with your edits applied. ${captionOf(file, excerpt)}`,
    text: lines.map(({ text }) => text).join("\n"),
  };
}
