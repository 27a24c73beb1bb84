import { handleOf } from "../history/branch.ts";
import { joinLines, type Rope, textOfRope } from "../history/quote.ts";
import { baseName } from "../working-set/file-event.ts";
import type { KnownFile } from "../working-set/known-file.ts";
import type { ChosenText, Excerpt } from "../working-set/selection.ts";
import { fenced, firstLine } from "./excerpt.ts";
import type { Section } from "./fold.ts";

const COMMAND_CHARACTERS = 300;

/** One file's part of the working set, or one command's output. `files` are all that are known. */
export function fileText({ file, command, excerpts }: ChosenText, files: KnownFile[]): Section {
  if (!command) {
    const parts = excerpts.flatMap((excerpt) => [`\n${captionOf(file, excerpt)}:\n`, ...bodyOf(excerpt)]);
    return { kind: "workingSet", rope: ["File ", ...file.path.spelling, ...parts] };
  }
  const script = textOfRope([command]);
  const isDated = files.some(
    (other) => Math.max(other.modifiedAt, other.changedAt) > file.usedAt && script.includes(baseName(other.path)),
  );
  const heading = [`Output ${handleOf(file.usedAt)} of `, ...firstLine(command, COMMAND_CHARACTERS)];
  const parts = excerpts.flatMap((excerpt) => [
    isAll(file, excerpt) ? "\n" : `\nIts lines ${excerpt.from + 1}-${excerpt.to}:\n`,
    ...bodyOf(excerpt),
  ]);
  return { kind: "workingSet", rope: [...heading, isDated ? "\n(A file in it has changed since.)" : "", ...parts] };
}

function bodyOf({ fragment, from, to }: Excerpt): Rope {
  return fenced(joinLines(fragment.lines.slice(from, to).map((line) => line.rope)));
}

function isAll(file: KnownFile, { fragment, from, to }: Excerpt): boolean {
  return file.whole && from === 0 && to === fragment.lines.length;
}

export function captionOf(file: KnownFile, excerpt: Excerpt): string {
  const { fragment, from, to } = excerpt;
  const range = fragment.start === undefined ? undefined : `${fragment.start + from}-${fragment.start + to - 1}`;
  const place = isAll(file, excerpt)
    ? "Whole file"
    : range === undefined
      ? "Part of it"
      : `${file.isExact(fragment) ? "Lines" : "About lines"} ${range}`;
  const isDated = fragment.lines.slice(from, to).some((line) => line.seenAt < file.changedAt);
  return isDated ? `${place} (may have changed at ${handleOf(file.changedAt)})` : place;
}
