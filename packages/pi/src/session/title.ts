import { basename } from "node:path";
import { type Message, textOf } from "@plimsoll/core/history/message";
import { hidden } from "@plimsoll/core/privacy/spans";
import { findSecrets } from "@plimsoll/engine/privacy/secret-scanner";
import { oneLine } from "./one-line.ts";

/** A mistyped command is sent to the model like any other message, and says nothing about the session. */
const BARE_COMMAND = /^\/[\w:-]+$/;

/** Far more than a title shows, as half of a secret is not found. */
const SCANNED = 10_000;

/** The opening of a session's first request, with its secrets masked, given what the messages before this one made it. */
export function openingAfter(opening: string, message: Message | null): string {
  const isSettled = opening !== "" && !BARE_COMMAND.test(opening);
  if (message?.role !== "user" || isSettled) return opening;
  const text = textOf(message).trimStart().slice(0, SCANNED);
  return oneLine(hidden(text, findSecrets(text))) || opening;
}

export function titleOf(path: string, { name, opening }: { name: string; opening: string }): string {
  return name || opening || basename(path);
}
