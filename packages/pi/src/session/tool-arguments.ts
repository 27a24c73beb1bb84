/** What the arguments of Pi's tools, and of its forks', mean. */

import type { ToolCallBlock } from "@plimsoll/core/history/message";
import { asText } from "./fields.ts";
import { oneLine } from "./one-line.ts";

/** Room for long paths: a screen drops their folders, and needs the file's name at the end. */
export const SUBJECT_LENGTH = 400;

export function pathOfCall({ arguments: values }: ToolCallBlock): string | null {
  return asText(values.path) || asText(values.file_path) || null;
}

/** The command, pattern or path that a call is about, on one line. */
export function subjectOfCall(call: ToolCallBlock): string {
  const { command, pattern, query, url } = call.arguments;
  const subject = asText(command) || `${asText(pattern) || asText(query) || asText(url)} ${pathOfCall(call) ?? ""}`;
  return oneLine(subject, SUBJECT_LENGTH);
}
