import { toolCallsOf } from "@plimsoll/core/history/message";
import type { Observation } from "@plimsoll/core/memory/agreements";
import { asFields, asList, asText, type Fields } from "../../session/fields.ts";
import type { PiAdapter } from "../pi-adapter.ts";

/**
 * The todo lists and the commands of the branch's calls that succeeded. Pi has no todo tool of its own, so this reads
 * any tool with "todo" in its name that keeps a `todos` list in its result's details or its arguments.
 */
export function observationsOf(adapter: PiAdapter): Observation[] {
  const calls = new Map<string, Fields>();
  return adapter.history().messages.flatMap((message): Observation[] => {
    for (const call of toolCallsOf(message)) calls.set(call.id, call.arguments);
    if (message.role !== "toolResult" || message.isError) return [];
    const { id: entryId, time, toolName } = message;
    const given = calls.get(message.toolCallId) ?? {};
    if (toolName === "bash") return [{ kind: "command", entryId, time, command: asText(given.command).trim() }];
    if (!/todo/i.test(toolName)) return [];
    const entry = asFields(adapter.context.sessionManager.getEntry(entryId));
    const details = asFields(asFields(entry.message).details);
    const todos = details.todos ?? given.todos;
    if (details.error || !Array.isArray(todos)) return [];
    const items = asList(todos)
      .map(asFields)
      .map(({ text, content, title, done, status }) => ({
        text: asText(text ?? content ?? title),
        isDone: done === true || status === "completed" || status === "done",
      }));
    return [{ kind: "todo", entryId, time, items }];
  });
}
