import type { Binding, RecordOf } from "./record.ts";

/** What a tool call that succeeded has shown. */
export type Observation = { entryId: string; time: number } & (
  | { kind: "todo"; items: { text: string; isDone: boolean }[] }
  | { kind: "command"; command: string }
);

/** Binds to the one unfinished item of that name in the latest todo list. */
export function bindTodo(item: string, sessionId: string, seen: readonly Observation[]): Binding {
  const list = seen.findLast((each) => each.kind === "todo");
  const named = list?.items.filter(({ text }) => text === item) ?? [];
  if (!list || named.length !== 1 || named[0]?.isDone) {
    throw new Error("The latest todo list must have exactly one unfinished item with that text.");
  }
  return { kind: "todo", sessionId, item, entryId: list.entryId };
}

/** Whether a session's work could fulfil an agreement. One that has passed its deadline still can be. */
export function awaitsWork({ status, acceptedBy, content }: RecordOf<"agreement">, sessionId: string): boolean {
  return status === "active" && acceptedBy.length === 2 && content.binding?.sessionId === sessionId;
}

/** What shows that an agreement was fulfilled, in words that claim no more than that. */
export function proofOf(
  { content: { binding }, changedAt }: RecordOf<"agreement">,
  seen: readonly Observation[],
): string | undefined {
  if (binding?.kind === "command") {
    const run = seen.find(
      (each) => each.kind === "command" && each.command === binding.command && each.time >= changedAt,
    );
    return run && `Its command exited with 0 in entry ${run.entryId}. That proves nothing else.`;
  }
  const from = seen.findIndex(({ entryId }) => entryId === binding?.entryId);
  for (const each of from < 0 ? [] : seen.slice(from + 1)) {
    if (each.kind !== "todo") continue;
    const named = each.items.filter(({ text }) => text === binding?.item);
    // An item that was removed and added again is another item.
    if (named.length !== 1) return undefined;
    if (named[0]?.isDone)
      return `Its todo item was marked done in entry ${each.entryId}. The work itself was not checked.`;
  }
  return undefined;
}
