/** Keys and values as people type them in a command. */

import { type Assignment, assign, checkedLeaves, SettingsError, unknownKey } from "./assignment.ts";
import { nearestKey } from "./nearest-key.ts";
import type { Settings } from "./schema.ts";
import { hasMembers, type KeyPath, type Shape, shapeAt } from "./shape.ts";
import { quoted } from "./wording.ts";

/** `settings` with each `KEY=VALUE` applied in turn. Throws a `SettingsError` at the first mistake. */
export function applyTyped(settings: Settings, texts: readonly string[]): Settings {
  const assignments = texts.map((text) => {
    const equals = text.indexOf("=");
    if (equals < 0) throw new SettingsError(`${quoted(text)} must have the form KEY=VALUE.`);
    return parseAssignment(text.slice(0, equals), text.slice(equals + 1));
  });
  return assign(settings, assignments);
}

export function parseAssignment(key: string, text: string): Assignment {
  const path = parseKey(key);
  const assignment = { path, value: parseValue(shapeAt(path), text.trim()) };
  checkedLeaves(assignment);
  return assignment;
}

/** A dot separates names, except inside the name of a map's entry, such as a model or a glob. */
export function parseKey(key: string): KeyPath {
  const path: string[] = [];
  let rest = key.trim().split(".");
  while (rest.length > 0) {
    const holder = shapeAt(path);
    const taken = holder?.kind === "map" ? entryLength(path, holder.value, rest) : 1;
    const name = rest.slice(0, taken).join(".");
    if (!shapeAt([...path, name])) throw new SettingsError(unknownKey([...path, rest.join(".")]));
    path.push(name);
    rest = rest.slice(taken);
  }
  return path;
}

/** An entry's name runs up to the first part that is one of its fields, or a slip for one. */
function entryLength(map: KeyPath, entry: Shape, parts: string[]): number {
  if (!hasMembers(entry)) return parts.length;
  const field = parts.findIndex((part, index) => index > 0 && nearestKey([...map, "*", part]) !== undefined);
  return field < 0 ? parts.length : field;
}

/** JSON, except that text needs no quotes and a list may be just its items, with commas between. */
function parseValue(shape: Shape | undefined, text: string): unknown {
  if (shape?.kind === "list" && !text.startsWith("[")) {
    return text === "" ? [] : text.split(",").map((item) => parseValue(shape.item, item.trim()));
  }
  if ((shape?.kind === "text" || shape?.kind === "choice") && !text.startsWith('"')) return text;
  // In much of the world `28.000` is twenty-eight thousand, so it is not taken for 28.
  if (shape?.kind === "number") return (shape.whole ? /^-?\d+$/ : /^-?\d*\.?\d+$/).test(text) ? Number(text) : text;
  try {
    return JSON.parse(text);
  } catch {
    if (/^[[{]/.test(text)) throw new SettingsError(`${quoted(text)} is not valid JSON.`);
    return text;
  }
}
