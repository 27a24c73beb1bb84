import type { ToolCallBlock } from "@plimsoll/core/history/message";
import { asList, type Fields, isFields } from "@plimsoll/pi/session/fields";
import { pathOfCall, subjectOfCall } from "@plimsoll/pi/session/tool-arguments";
import type { ToolCallView, ToolResultView } from "../api/transcript-views.ts";
import { excerptOf, jsonExcerptOf } from "./excerpt.ts";

export function toolCallView(call: ToolCallBlock, result: ToolResultView | null): ToolCallView {
  const rest: Fields = { ...call.arguments };
  const replacements: Replacement[] = [];
  const listed = asList(rest.edits);
  if (listed.length > 0 && listed.every(isReplacement)) {
    replacements.push(...listed);
    delete rest.edits;
  }
  if (isReplacement(call.arguments)) {
    replacements.push(call.arguments);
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

type Replacement = { oldText: string; newText: string };

function isReplacement(value: unknown): value is Replacement {
  return isFields(value) && typeof value.oldText === "string" && typeof value.newText === "string";
}
