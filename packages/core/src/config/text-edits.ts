/**
 * Changes one value in the text of a settings file and leaves every other byte. jsonc-parser's own `modify` deletes
 * the comments around a removed key, and moves a line's comment to the key added after it.
 */

import { createScanner, getNodeValue, type Node, parseTree } from "jsonc-parser";
import { membersOf } from "./document.ts";
import type { KeyPath } from "./shape.ts";

/** `text` must parse. */
export function withValue(text: string, path: KeyPath, value: unknown): string {
  if (!rootOf(text)) {
    const eol = lineEnding(text);
    return withValue(`${text}${/(^|[\r\n])$/.test(text) ? "" : eol}{}${eol}`, path, value);
  }
  const found = nodesAt(text, path);
  const [node] = found;
  if (node && found.length > 1) return withValue(removeChild(text, node.parent ?? node), path, value);
  if (node) return replaceValue(text, node, value, path);

  const outer = path.slice(0, -1);
  const holder = nodesAt(text, outer).findLast(({ type }) => type === "object");
  if (!holder) return withValue(withValue(text, outer, {}), path, value);
  return appendChild(text, holder, `${JSON.stringify(path.at(-1))}: ${literal(value)}`);
}

/** Also removes the objects that this leaves with nothing in them, not even a comment. */
export function withoutKey(text: string, path: KeyPath): string {
  const [node] = nodesAt(text, path);
  if (!node?.parent) return text;
  let outermost = node.parent;
  for (let holder = outermost.parent; holder?.parent; holder = outermost.parent) {
    const rest = text.slice(holder.offset, outermost.offset) + text.slice(endOf(outermost), endOf(holder));
    if (!/^\{[\s,]*\}$/.test(rest)) break;
    outermost = holder.parent;
  }
  return withoutKey(removeChild(text, outermost), path);
}

function rootOf(text: string): Node | undefined {
  return parseTree(text, [], { allowTrailingComma: true, allowEmptyContent: true });
}

/** More than one if a key is repeated. */
function nodesAt(text: string, path: KeyPath): Node[] {
  const root = rootOf(text);
  return path.reduce(
    (nodes, name) => nodes.flatMap(membersOf).flatMap((member) => (member.name === name ? [member.value] : [])),
    root ? [root] : [],
  );
}

/** A list is changed an item at a time, which keeps its layout and comments. */
function replaceValue(text: string, node: Node, value: unknown, path: KeyPath): string {
  if (node.type !== "array" || !Array.isArray(value)) return splice(text, node.offset, endOf(node), literal(value));
  const items = node.children ?? [];
  const wrong = items.find((item, index) => literal(getNodeValue(item)) !== literal(value[index]));
  if (wrong) return withValue(removeChild(text, wrong), path, value);
  const missing = value.slice(items.length);
  return missing.length > 0 ? appendChild(text, node, missing.map(literal).join(", ")) : text;
}

function literal(value: unknown): string {
  return Array.isArray(value) ? `[${value.map(literal).join(", ")}]` : JSON.stringify(value);
}

function appendChild(text: string, holder: Node, child: string): string {
  const last = holder.children?.at(-1);
  const close = endOf(holder) - 1;
  const inside = text.slice(holder.offset + 1, close);
  if (!/[\r\n]/.test(inside) && (last || holder.type === "array")) {
    return last ? splice(text, endOf(last), endOf(last), `, ${child}`) : splice(text, close, close, child);
  }
  const eol = lineEnding(text);
  const outerIndent = indentAt(text, holder.offset);
  const step = /^([ \t]+)"/m.exec(text)?.[1] ?? "  ";
  const indent =
    last && lineStart(text, last.offset) > holder.offset ? indentAt(text, last.offset) : outerIndent + step;
  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== undefined;
  const end = holder.offset + 1 + inside.trimEnd().length;
  const closing = /[\r\n]/.test(text.slice(end, close)) ? text.slice(end, close) : eol + outerIndent;
  const added = splice(text, end, close, `${eol}${indent}${child}${hasTrailingComma ? "," : ""}${closing}`);
  return last && !hasTrailingComma ? splice(added, endOf(last), endOf(last), ",") : added;
}

function removeChild(text: string, child: Node): string {
  const siblings = child.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(child) - 1];
  const comma = commaAfter(text, child);
  const cut = splice(comma === undefined ? text : splice(text, comma, comma + 1, ""), child.offset, endOf(child), "");

  const start = lineStart(cut, child.offset);
  const before = cut.slice(start, child.offset);
  const [after = "", spaces = "", eol] = /^([ \t]*)(\r\n?|\n)?/.exec(cut.slice(child.offset)) ?? [];
  let tidy: string;
  if (eol && before.trim() === "") tidy = splice(cut, start, child.offset + after.length, "");
  else if (comma !== undefined && !eol) tidy = splice(cut, child.offset, child.offset + spaces.length, "");
  else tidy = splice(cut, start + before.trimEnd().length, child.offset, "");

  const earlierComma = comma === undefined && previous ? commaAfter(tidy, previous) : undefined;
  return earlierComma === undefined ? tidy : splice(tidy, earlierComma, earlierComma + 1, "");
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function lineEnding(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

function lineStart(text: string, offset: number): number {
  const before = text.slice(0, offset);
  return Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r")) + 1;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, content: string): string {
  return text.slice(0, start) + content + text.slice(end);
}
