import { randomUUID } from "node:crypto";
import {
  appendFileSync,
  closeSync,
  constants,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
} from "node:fs";
import { dirname } from "node:path";
import type { Message } from "@plimsoll/core/history/message";
import { parseJson } from "@plimsoll/core/history/parse-json";
import { HISTORY_FORMAT, headerRecord, readRecord, recordOf } from "./history-records.ts";
import type { NewMessage } from "./new-message.ts";

const NEWLINE = 10;

/** One session's history, in a file that is only ever appended to. */
export class HistoryFile {
  readonly sessionId: string;
  /** The same array as it grows. */
  readonly messages: Message[];
  readonly #path: string;

  /** Makes the file if it is absent or empty. Any other is only read. */
  static open(path: string, workingDirectory: string): HistoryFile {
    if (!statSync(path, { throwIfNoEntry: false })?.size) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      const header = headerRecord(randomUUID(), Date.now(), workingDirectory);
      appendFileSync(path, `${JSON.stringify(header)}\n`, { mode: 0o600 });
    }
    return new HistoryFile(path);
  }

  private constructor(path: string, leafId?: string) {
    const [first, ...records] = new TextDecoder().decode(readFileSync(path)).split("\n").map(parseJson);
    const header = first as { format?: unknown; id?: unknown } | null | undefined;
    if (header?.format !== HISTORY_FORMAT || typeof header.id !== "string") {
      const found = header?.format ? `has the format ${header.format}` : "has no header of ours";
      throw new Error(`${path} ${found}, and this version of Plimsoll reads ${HISTORY_FORMAT}. It was left as it is.`);
    }
    [this.#path, this.sessionId] = [path, header.id];
    this.messages = branchOf(records, path, leafId);
  }

  /** The same branch, read again, whatever another writer has added since. */
  reread(): HistoryFile {
    return new HistoryFile(this.#path, this.messages.at(-1)?.id);
  }

  /** Returns the message as a later reading will give it. One that could not be read back is refused. */
  append<Draft extends NewMessage>(draft: Draft): Extract<Message, Pick<Draft, "role">> {
    const stamped = { ...draft, id: randomUUID().replaceAll("-", "").slice(0, 12), time: Date.now() };
    const line = JSON.stringify(recordOf(stamped, this.messages.at(-1)?.id ?? null));
    const { message } = readAt("The message was not stored", JSON.parse(line));
    appendLine(this.#path, line);
    this.messages.push(message);
    return message as Extract<Message, Pick<Draft, "role">>;
  }
}

/** A write that was cut off, ours or another writer's, is left as it is. A file that is gone is not made again. */
function appendLine(path: string, line: string): void {
  const file = openSync(path, constants.O_RDWR | constants.O_APPEND);
  try {
    const last = Buffer.alloc(1);
    readSync(file, last, 0, 1, Math.max(0, fstatSync(file).size - 1));
    appendFileSync(file, `${last[0] === NEWLINE ? "" : "\n"}${line}\n`);
  } finally {
    closeSync(file);
  }
}

function readAt(place: string, record: unknown): ReturnType<typeof readRecord> {
  try {
    return frozen(readRecord(record));
  } catch (error) {
    throw new Error(`${place}: ${(error as Error).message}`);
  }
}

/** Nobody can then make the history differ from its file, and the engine need not look for changes in it. */
function frozen<Value>(value: Value): Value {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

/** The path to a message, by default the last. Two writers make two branches, and their turns are never mixed. */
function branchOf(records: unknown[], path: string, leafId?: string): Message[] {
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
  for (let link = (leafId && links.get(leafId)) || last; link; link = link.parent) messages.push(link.message);
  return messages.reverse();
}
