import { basename } from "node:path";
import { type Message, textOf } from "@plimsoll/core/history/message";
import { oneLine } from "./one-line.ts";

/** A mistyped command is sent to the model like any other message, and says nothing about the session. */
const BARE_COMMAND = /^\/[\w:-]+$/;

/** The opening of a session's first request, given what the messages before this one made it. */
export function openingAfter(opening: string, message: Message | null): string {
  const isSettled = opening !== "" && !BARE_COMMAND.test(opening);
  return message?.role !== "user" || isSettled ? opening : oneLine(textOf(message)) || opening;
}

export function titleOf(path: string, { name, opening }: { name: string; opening: string }): string {
  return name || opening || basename(path);
}
