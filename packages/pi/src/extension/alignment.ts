import { isSent } from "@plimsoll/core/history/branch";
import type { Message } from "@plimsoll/core/history/message";
import { asTime } from "../session/fields.ts";
import type { PiMessage } from "./pi-types.ts";

/** How the list that Pi passes to a hook lines up with the session's history. */
export interface Alignment {
  /** By message id: its copy in the list, as earlier extensions left it. */
  copies: Map<string, PiMessage>;
  /** By message id: what follows it in the list and is not in the history, such as another extension's message. */
  extras: Map<string, PiMessage[]>;
  /** The same, before the first message that was looked for. */
  leading: PiMessage[];
  /** How much of the list comes before all that. */
  earlier: number;
}

/** No extension adds more messages than this in one place. */
const MOST_EXTRAS = 50;

/**
 * The list's messages carry no ids, so they are matched by role and time, from the end and only as far back as `from`.
 * Nothing before `keptFrom` is in the list.
 */
export function align(
  history: readonly Message[],
  from: number,
  keptFrom: number,
  list: readonly PiMessage[],
): Alignment {
  const copies = new Map<string, PiMessage>();
  const extras = new Map<string, PiMessage[]>();
  let end = list.length;
  const find = (message: Message): number => {
    for (let at = end - 1; at >= 0 && at >= end - MOST_EXTRAS; at--) if (isCopy(list[at], message)) return at;
    return -1;
  };
  for (let index = history.length - 1; index >= keptFrom; index--) {
    const message = history[index] as Message;
    const at = isSent(message) ? find(message) : -1;
    if (at < 0) continue;
    if (index < from) return { copies, extras, leading: list.slice(at + 1, end), earlier: at + 1 };
    copies.set(message.id, list[at] as PiMessage);
    if (at + 1 < end) extras.set(message.id, list.slice(at + 1, end));
    end = at;
  }
  return from === 0
    ? { copies, extras, leading: list.slice(0, end), earlier: 0 }
    : { copies, extras, leading: [], earlier: end };
}

function isCopy(candidate: PiMessage | undefined, message: Message): boolean {
  if (!candidate) return false;
  const time = asTime(candidate.timestamp);
  if (time !== message.time && time !== 0) return false;
  if (candidate.role === "toolResult")
    return message.role === "toolResult" && (candidate.toolCallId ?? "") === message.toolCallId;
  if (candidate.role === "assistant")
    return message.role === "assistant" && !/^(?:error|aborted)$/.test(candidate.stopReason);
  if (candidate.role === "system" || candidate.role === "user") return candidate.role === message.role;
  return message.role === "note" && candidate.role !== "compactionSummary";
}
