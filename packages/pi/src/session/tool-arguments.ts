/** What the arguments of Pi's tools, and of its forks', mean. */

import type { ToolCallBlock } from "@plimsoll/core/history/message";
import { asText } from "./fields.ts";
import { oneLine } from "./one-line.ts";

export function pathOfCall({ arguments: values }: ToolCallBlock): string | null {
  return asText(values.path) || asText(values.file_path) || null;
}

/** The command, pattern or path that a call is about, on one line. */
export function subjectOfCall(call: ToolCallBlock): string {
  const { command, pattern, query, url } = call.arguments;
  return oneLine(asText(command) || `${asText(pattern) || asText(query) || asText(url)} ${pathOfCall(call) ?? ""}`);
}
