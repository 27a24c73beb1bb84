/** Which parts of private text are masked wherever else they appear. */

import { replacementsOf } from "../history/edit-arguments.ts";
import { type ToolCallBlock, toolCallsOf } from "../history/message.ts";
import { parseScript } from "../working-set/shell-script.ts";
import type { Classified } from "./classifier.ts";
import { type Needle, SHORTEST_NEEDLE } from "./echoes.ts";
import type { Level } from "./levels.ts";
import { withoutMarkers } from "./markers.ts";
import { asShown } from "./reading.ts";
import type { Scans } from "./scans.ts";
import { isDistinctive } from "./secrets.ts";
import { textsOfBlock } from "./strings.ts";

/** Text that the user did not mark may be boilerplate or an example, so it has to be longer to count. */
const SHORTEST = { typed: SHORTEST_NEEDLE, marked: 8, fileLine: 16, writtenLine: 24 };

/** What a search or a diff puts before a file's line. */
const LINE_PREFIX = /^(?:[^\s:]{1,300}:(?:\d+:)?|[+-])/gm;

/** `inherited` is the level of a reply. What it wrote to a file keeps that level when the file is read. */
export function* needlesOf(item: Classified, inherited: Level, scans: Scans): Generator<Needle> {
  const { message, whole, spans, call } = item;
  const fromFile = call?.reach.level ?? (whole.cause === "path" ? whole.level : "normal");
  // An error, or the answer to a write, is the tool's own wording.
  const isFileText = message.role !== "toolResult" || !(message.isError || /^(?:write|edit)$/.test(message.toolName));
  if (fromFile !== "normal" && isFileText) {
    for (const text of message.content.flatMap(textsOfBlock)) yield* linesOf(text, fromFile, SHORTEST.fileLine);
  }
  if (inherited !== "normal") {
    for (const text of toolCallsOf(message).flatMap(writtenBy)) yield* linesOf(text, inherited, SHORTEST.writtenLine);
  }
  for (const [text, found] of spans) {
    for (const { start, end, label } of found) {
      if (label.kind === "secret" && isDistinctive(label.secret.value)) yield { text: label.secret.value, label };
      if (label.kind !== "restricted" || label.cause !== "path") continue;
      yield* linesOf(asShown(text.slice(start, end)).replace(LINE_PREFIX, ""), label.level, SHORTEST.fileLine);
    }
    const typed = message.role === "user";
    for (const { level, inner, start, open } of scans.of(message, text).marked) {
      const marked = inner ?? (typed && open ? text.slice(start) : "");
      const isOneLine = !marked.trim().includes("\n");
      yield* linesOf(withoutMarkers(marked), level, typed && isOneLine ? SHORTEST.typed : SHORTEST.marked);
    }
  }
}

function* linesOf(text: string, level: Level, shortest: number): Generator<Needle> {
  const label = { kind: "restricted", level, cause: "echo" } as const;
  for (const line of asShown(text)
    .split("\n")
    .map((each) => each.trim())) {
    if (line.length >= shortest && /[\p{L}\p{N}]/u.test(line)) yield { text: line, label };
  }
}

function writtenBy({ arguments: args }: ToolCallBlock): string[] {
  const { command, content } = args;
  if (typeof content === "string") return [content];
  if (typeof command === "string") {
    const documents = parseScript(command).flatMap((pipeline) => pipeline.flatMap(({ document }) => document ?? []));
    return documents.map(({ start, end }) => command.slice(start, end));
  }
  return replacementsOf(args).flatMap(({ oldText, newText }) => {
    const kept = new Set(oldText.split("\n"));
    return newText.split("\n").filter((line) => !kept.has(line));
  });
}
