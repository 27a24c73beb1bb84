import { argumentsText } from "./argument-values.ts";
import { replacementsOf } from "./edit-arguments.ts";
import { type Message, textOf } from "./message.ts";

/**
 * One string of a message. `field` is "" for its text. For the tool call in block 2 it is "2" (the arguments as JSON),
 * "2#name", "2#values" (the arguments as plain text), "2.path" (one argument), or "2#old0" and "2#new0" (an edit's first
 * replacement).
 */
export interface Source {
  id: string;
  field: string;
  text: string;
  /** Set if it is a string of a pin or memory. `id` then names the event that stored it. */
  isStored?: true;
}

export interface Quote {
  source: Source;
  start: number;
  end: number;
}

/** Our own words, and quotes from the history. Keeping them apart lets a journal record the text without holding it. */
export type Rope = readonly (string | Quote)[];

export function sourceOf(message: Message, field = ""): Source {
  return { id: message.id, field, text: field === "" ? textOf(message) : callText(message, field) };
}

function callText(message: Message, field: string): string {
  const [, block, separator, name = ""] = /^(\d+)([.#]?)(.*)$/s.exec(field) ?? [];
  const call = message.content[Number(block)];
  if (call?.type !== "toolCall") return "";
  if (separator === "") return JSON.stringify(call.arguments);
  if (separator === ".") return typeof call.arguments[name] === "string" ? call.arguments[name] : "";
  if (name === "name") return call.name;
  if (name === "values") return argumentsText(call.arguments);
  const replacement = replacementsOf(call.arguments)[Number(name.slice(3))];
  return (name.startsWith("old") ? replacement?.oldText : replacement?.newText) ?? "";
}

export function quote(source: Source, start = 0, end: number = source.text.length): Quote {
  return { source, start, end };
}

export function textOfRope(rope: Rope): string {
  let text = "";
  for (const piece of rope) text += typeof piece === "string" ? piece : piece.source.text.slice(piece.start, piece.end);
  return text;
}

function lengthOf(piece: string | Quote): number {
  return typeof piece === "string" ? piece.length : piece.end - piece.start;
}

export function sliceRope(rope: Rope, from: number, to = Number.POSITIVE_INFINITY): Rope {
  const pieces: (string | Quote)[] = [];
  let offset = 0;
  for (const piece of rope) {
    const [start, end] = [Math.max(0, from - offset), Math.min(lengthOf(piece), to - offset)];
    offset += lengthOf(piece);
    if (start >= end) continue;
    pieces.push(
      typeof piece === "string" ? piece.slice(start, end) : quote(piece.source, piece.start + start, piece.start + end),
    );
  }
  return pieces;
}

/** Joins lines with line feeds. Lines that followed each other in their source become one quote again. */
export function joinLines(lines: readonly Rope[]): Rope {
  const pieces: (string | Quote)[] = [];
  for (const [index, line] of lines.entries()) {
    const [last, first] = [pieces.at(-1), line[0]];
    if (typeof last === "object" && typeof first === "object" && areConsecutive(last, first)) {
      pieces.splice(-1, 1, quote(last.source, last.start, first.end), ...line.slice(1));
    } else if (index > 0) pieces.push("\n", ...line);
    else pieces.push(...line);
  }
  return pieces;
}

function areConsecutive(a: Quote, b: Quote): boolean {
  return a.source === b.source && a.end + 1 === b.start && a.source.text[a.end] === "\n";
}

/** The lines of a quote, without their LF or CRLF. */
export function splitLines({ source, start, end }: Quote): Quote[] {
  const lines: Quote[] = [];
  for (let from = start; from <= end; ) {
    const feed = source.text.indexOf("\n", from);
    const to = feed < 0 || feed > end ? end : feed;
    lines.push(quote(source, from, to > from && source.text[to - 1] === "\r" ? to - 1 : to));
    from = to + 1;
  }
  return lines;
}
