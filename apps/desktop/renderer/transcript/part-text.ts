import type { BodyPart, Excerpt } from "@plimsoll/inspector/api/transcript-views";
import { countOf } from "../format/numbers.ts";

function excerptsOf(part: BodyPart): Excerpt[] {
  if (part.type === "image") return [];
  if (part.type !== "toolCall") return [part];
  const edited = part.edits.flatMap(({ oldText, newText }) => [oldText, newText]);
  return [part.arguments, ...edited, ...(part.written ? [part.written] : [])];
}

/** Whether the part's own text matches. A tool's result is another entry, and is not looked at. */
export function holdsMatch(part: BodyPart, pattern: RegExp | null): boolean {
  return pattern !== null && excerptsOf(part).some(({ text }) => text.search(pattern) >= 0);
}

export function lineCount(text: string): number {
  return text === "" ? 0 : text.trimEnd().split("\n").length;
}

/** What a fold hides: `12 lines`, `1 image`. */
export function describeSize(parts: readonly BodyPart[]): string {
  const excerpts = parts.flatMap(excerptsOf);
  const lines = excerpts.reduce((sum, { text }) => sum + lineCount(text), 0);
  const cut = excerpts.some(({ omittedCharacters }) => omittedCharacters > 0);
  const images = parts.filter((part) => part.type === "image").length;
  if (images > 0) return countOf(images, "image");
  return lines === 0 ? "no output" : `${cut ? "over " : ""}${countOf(lines, "line")}`;
}
