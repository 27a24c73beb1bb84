/** Where a secret on the branch came from, which decides whether a use of it needs consent. */

import { homedir } from "node:os";
import { resolve } from "node:path";
import { type Message, toolCallsOf } from "@plimsoll/core/history/message";
import { textsOf } from "@plimsoll/core/privacy/strings";

/** The file that Pi's tools take a path to mean. */
export function fileAt(path: string, cwd: string): string {
  return resolve(
    cwd,
    path.replace(/^@/, "").replace(/^~(?=[/\\])/, () => homedir()),
  );
}

export function wasReadFrom(messages: readonly Message[], value: string, file: string, cwd: string): boolean {
  const reads = messages
    .flatMap(toolCallsOf)
    .filter(
      ({ name, arguments: { path } }) => name === "read" && typeof path === "string" && fileAt(path, cwd) === file,
    );
  const ids = new Set(reads.map(({ id }) => id));
  return messages.some(
    (message) => message.role === "toolResult" && ids.has(message.toolCallId) && holds(message, value),
  );
}

/** A model that made a value up, as for a test, could as well have typed it again. */
export function wasMadeUpBy(messages: readonly Message[], value: string, model: string): boolean {
  const first = messages.find((message) => holds(message, value));
  return first?.role === "assistant" && first.model === model;
}

function holds(message: Message, value: string): boolean {
  return textsOf(message).some((text) => text.includes(value));
}
