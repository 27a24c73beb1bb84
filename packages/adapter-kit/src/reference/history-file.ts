import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Message } from "@plimsoll/core/history/message";
import { HISTORY_FORMAT, headerRecord, readRecord, recordOf } from "./history-records.ts";

/** One session's history, in a file that is only ever appended to. */
export class HistoryFile {
  readonly sessionId: string;
  /** The same array as it grows. */
  readonly messages: Message[];
  readonly #path: string;
  /** A write that was cut off is left as it is, and the next one starts a new line. */
  #isTorn: boolean;

  /** Makes the file if it is absent or empty. Any other is only read. */
  constructor(path: string, workingDirectory: string) {
    if (!statSync(path, { throwIfNoEntry: false })?.size) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      const header = headerRecord(randomUUID(), Date.now(), workingDirectory);
      appendFileSync(path, `${JSON.stringify(header)}\n`, { mode: 0o600 });
    }
    const text = new TextDecoder().decode(readFileSync(path));
    const [header, ...records] = text.split("\n").map(parsed);
    if (header?.format !== HISTORY_FORMAT || typeof header.id !== "string") {
      const found = header?.format ? `has the format ${header.format}` : "has no header of ours";
      throw new Error(`${path} ${found}, and this version of Plimsoll reads ${HISTORY_FORMAT}. It was left as it is.`);
    }
    [this.#path, this.sessionId, this.#isTorn] = [path, header.id, !text.endsWith("\n")];
    this.messages = branchOf(records, path);
  }

  /** Returns the message as a later reading will give it. One that could not be read back is refused. */
  append<Draft extends Omit<Message, "id" | "time">>(draft: Draft): Draft & Pick<Message, "id" | "time"> {
    const stamped = { ...draft, id: randomUUID().replaceAll("-", "").slice(0, 12), time: Date.now() };
    const line = JSON.stringify(recordOf(stamped as unknown as Message, this.messages.at(-1)?.id ?? null));
    const { message } = readAt("The message was not stored", JSON.parse(line));
    const start = this.#isTorn ? "\n" : "";
    this.#isTorn = true;
    appendFileSync(this.#path, `${start}${line}\n`);
    this.#isTorn = false;
    this.messages.push(message);
    return message as unknown as typeof stamped;
  }
}

function parsed(line: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function readAt(place: string, record: unknown): ReturnType<typeof readRecord> {
  try {
    return readRecord(record);
  } catch (error) {
    throw new Error(`${place}: ${(error as Error).message}`);
  }
}

/** The path to the last message. Two writers make two branches, and their turns are never mixed. */
function branchOf(records: unknown[], path: string): Message[] {
  type Link = { message: Message; parent: Link | undefined };
  const links = new Map<string | null, Link>();
  let last: Link | undefined;
  for (const [index, record] of records.entries()) {
    if (record === undefined) continue;
    const place = `${path}:${index + 2}`;
    const { message, parentId } = readAt(place, record);
    if (parentId !== null && !links.has(parentId)) {
      throw new Error(`${place}: the message before this one is missing or damaged.`);
    }
    last = { message, parent: links.get(parentId) };
    links.set(message.id, last);
  }
  const messages: Message[] = [];
  for (let link = last; link; link = link.parent) messages.push(link.message);
  return messages.reverse();
}
