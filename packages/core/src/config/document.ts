/** Reads the text of a settings file key by key, so that one mistake costs one key. */

import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { type Assignment, checkValue } from "./assignment.ts";
import { homeOf, nearestKey } from "./nearest-key.ts";
import { hasMembers, type KeyPath, keyOf, shapeAt } from "./shape.ts";

interface Written extends Assignment {
  line: number;
}

export type Mistake = Written &
  ({ kind: "unknown"; meant: KeyPath[] } | { kind: "invalid"; fault: string } | { kind: "repeated" });

export interface ReadDocument {
  kind: "read";
  values: Written[];
  mistakes: Mistake[];
}

/** Far more than any settings file; it bounds the time that a wrong file can take. */
export const MAX_SETTINGS_BYTES = 256 * 1024;

/** Finding what each mistake was meant to be takes time, and a file with this many is not one of ours. */
const MAX_MISTAKES = 200;

/** The syntax tree of a file, which is undefined if it holds only comments. */
function parseSettings(text: string): { root: Node | undefined } | { cause: string } {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    return { cause: "it is nested too deeply" };
  }
  const [error] = errors;
  if (error) {
    const words = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    return { cause: `${words.toLowerCase()} on line ${lineFinder(text)(error.offset)}` };
  }
  return root && root.type !== "object" ? { cause: "it must hold an object, in { }" } : { root };
}

export function readDocument(text: string): ReadDocument | { kind: "broken"; cause: string } {
  const parsed = parseSettings(text);
  if ("cause" in parsed) return { kind: "broken", cause: parsed.cause };
  const lineAt = lineFinder(text);
  const values = new Map<string, Written>();
  const mistakes: Mistake[] = [];

  const read = (node: Node, path: KeyPath): void => {
    if (mistakes.length > MAX_MISTAKES) return;
    const shape = shapeAt(path);
    if (shape && hasMembers(shape) && node.type === "object") {
      for (const { name, value } of membersOf(node)) if (name !== "$schema") read(value, [...path, name]);
      return;
    }
    const written = { path, value: getNodeValue(node), line: lineAt(node.parent?.offset ?? 0) };
    if (!shape) {
      // The name of a section may be unlike any of ours, and the keys inside it still show what it is for.
      const nearest = nearestKey(path);
      const meant = nearest ? [nearest] : membersOf(node).map(({ name }) => homeOf(name));
      mistakes.push({ ...written, kind: "unknown", meant: meant.filter((key) => key !== undefined) });
      return;
    }
    const checked = checkValue(path, written.value);
    if ("fault" in checked) {
      mistakes.push({ ...written, kind: "invalid", fault: checked.fault });
      return;
    }
    const earlier = values.get(keyOf(path));
    const differs = earlier && JSON.stringify(earlier.value) !== JSON.stringify(checked.value);
    if (differs) mistakes.push({ ...written, value: undefined, kind: "repeated" });
    values.set(keyOf(path), { ...written, value: checked.value });
  };
  if (parsed.root) read(parsed.root, []);
  if (mistakes.length > MAX_MISTAKES) return { kind: "broken", cause: `it has more than ${MAX_MISTAKES} mistakes` };
  return { kind: "read", values: [...values.values()], mistakes };
}

export function membersOf(node: Node): { name: string; value: Node }[] {
  if (node.type !== "object") return [];
  return (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    key && value ? [{ name: String(key.value), value }] : [],
  );
}

/** Gives the line of each offset, which must be asked for in rising order. */
function lineFinder(text: string): (offset: number) => number {
  let counted = 0;
  let line = 1;
  return (offset) => {
    line += text.slice(counted, offset).match(/\r\n?|\n/g)?.length ?? 0;
    counted = offset;
    return line;
  };
}
