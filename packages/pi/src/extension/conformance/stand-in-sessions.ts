import type { SessionEntry, SessionManager } from "@earendil-works/pi-coding-agent";
import type { PiMessage } from "../pi-types.ts";

/** What the conformance subject needs of Pi's `SessionManager`. */
export interface Sessions extends Pick<SessionManager, "getLeafId" | "getEntry" | "appendMessage"> {
  buildSessionContext(): { messages: PiMessage[] };
}

/** One branch of entries in memory, for where Pi is not installed. */
export function standInSessions(): Sessions {
  const entries: Extract<SessionEntry, { type: "message" }>[] = [];
  const getLeafId = (): string | null => entries.at(-1)?.id ?? null;
  return {
    getLeafId,
    getEntry: (id) => entries.find((entry) => entry.id === id),
    appendMessage(message): string {
      const [id, timestamp] = [`entry-${entries.length}`, new Date(message.timestamp).toISOString()];
      entries.push({ type: "message", id, parentId: getLeafId(), timestamp, message });
      return id;
    },
    buildSessionContext: () => ({ messages: entries.map(({ message }) => message) }),
  };
}
