import type { Message } from "@plimsoll/core/history/message";
import type { Entry } from "./entry.ts";
import { isEditable } from "./messages.ts";

/** As much of an entry as the tree and the context depend on. It holds no text. */
export interface Outline {
  id: string;
  parentId: string | null;
  type: Entry["type"];
  /** The role of the entry's message; null if it has none. Each `assistant` ends a call. */
  role: Message["role"] | null;
  /** Whether later requests hold its message. A reply that failed or was aborted is never sent again. */
  sent: boolean;
  editable: boolean;
  compaction: { firstKeptEntryId: string | null; hasCheckpoint: boolean } | null;
  edit: { targetId: string; omits: boolean } | null;
}

export function outlineOf(entry: Entry): Outline {
  const { id, parentId, type, message } = entry;
  return {
    id,
    parentId,
    type,
    role: message?.role ?? null,
    sent: message !== null && (message.role !== "assistant" || message.outcome === "complete"),
    editable: message !== null && isEditable(message),
    compaction:
      type === "compaction"
        ? { firstKeptEntryId: entry.firstKeptEntryId, hasCheckpoint: entry.checkpoint !== null }
        : null,
    edit: type === "context_edit" ? { targetId: entry.targetId, omits: entry.replacement === null } : null,
  };
}
