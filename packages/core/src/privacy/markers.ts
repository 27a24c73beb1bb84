import { PRIVACY_LEVELS } from "../config/schema.ts";
import type { Level } from "./levels.ts";

const MARKER = new RegExp(String.raw`\[(/?)ds4:(${PRIVACY_LEVELS.join("|")})\]`, "gi");

/** Marked text, its markers included. */
export interface Marked {
  level: Level;
  start: number;
  end: number;
  /** What stands between the markers, if both are there. */
  inner?: string;
  /** It has no closing marker. */
  open: boolean;
}

/**
 * An opening marker without its partner covers the rest of the text. A closing one covers all before it, as the text
 * may be the end of a marked file. A marker after a backslash, or alone between quotes, is only a mention.
 */
export function markedIn(text: string): Marked[] {
  const found: Marked[] = [];
  if (!text.includes("4:")) return found;
  const opened = new Map<Level, { start: number; from: number; depth: number }>();
  for (const { 0: marker, 1: closes, 2: name = "", index } of text.matchAll(MARKER)) {
    const [level, end] = [name.toLowerCase() as Level, index + marker.length];
    const [before = "", open] = [text[index - 1], opened.get(level)];
    const isQuoted = /[`'"]/.test(before) && text[end] === before;
    if (level === "normal" || before === "\\") continue;
    if (closes && open) {
      if (--open.depth > 0) continue;
      opened.delete(level);
      found.push({ level, start: open.start, end, inner: text.slice(open.from, index), open: false });
    } else if (isQuoted) continue;
    else if (closes) found.push({ level, start: 0, end, open: false });
    else if (open) open.depth++;
    else opened.set(level, { start: index, from: end, depth: 1 });
  }
  for (const [level, { start }] of opened) found.push({ level, start, end: text.length, open: true });
  return found;
}

export function withoutMarkers(text: string): string {
  return text.replace(MARKER, "\n");
}
