import { replacementsOf } from "@plimsoll/core/history/edit-arguments";
import type { ToolCallBlock } from "@plimsoll/core/history/message";
import { asList, type Fields } from "@plimsoll/pi/session/fields";
import { pathOfCall, subjectOfCall } from "@plimsoll/pi/session/tool-arguments";
import type { ToolCallView, ToolResultView } from "../api/transcript-views.ts";
import { excerptOf, jsonExcerptOf } from "./excerpt.ts";

export function toolCallView(call: ToolCallBlock, result: ToolResultView | null): ToolCallView {
  const rest: Fields = { ...call.arguments };
  const replacements = replacementsOf(call.arguments);
  // An argument stays on show unless the diffs say all that it does.
  const listed = replacementsOf({ edits: rest.edits }).length;
  if (listed > 0 && listed >= asList(rest.edits).length) delete rest.edits;
  if (replacements.length > listed) {
    delete rest.oldText;
    delete rest.newText;
  }
  const written = call.name === "write" && typeof rest.content === "string" ? excerptOf(rest.content) : null;
  if (written) delete rest.content;
  return {
    type: "toolCall",
    name: call.name,
    subject: subjectOfCall(call),
    path: pathOfCall(call),
    arguments: jsonExcerptOf(rest),
    edits: replacements.map(({ oldText, newText }) => ({ oldText: excerptOf(oldText), newText: excerptOf(newText) })),
    written,
    result,
  };
}
