import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readSession } from "@plimsoll/pi/session/read-session";

const SESSIONS = 1000;
const PROJECTS = 25;
const LONGEST_BYTES = 2_000_000;
const MINUTE_MS = 60_000;
/** Its multiples spread evenly over the fractions, whatever their number. */
const GOLDEN_RATIO = 0.618033988749895;

function messagesOf(path: string): unknown[] {
  const messages: unknown[] = [];
  readSession(path, (entry) => {
    if (entry.type === "message") messages.push(entry.raw.message);
  });
  return messages;
}

/** The recording's messages, over again if need be, until they fill `bytes`. */
function messagesFilling(source: readonly unknown[], bytes: number): unknown[] {
  const messages: unknown[] = [];
  for (let size = 0; source.length > 0 && size <= bytes; size += JSON.stringify(messages.at(-1) ?? null).length) {
    messages.push(source[messages.length % source.length]);
  }
  return messages;
}

/** Fills a folder with sessions cut from the recordings: many short and a few long. By default they come to 700 MB. */
export function writeArchive(
  folder: string,
  recordings: readonly string[],
  { sessions = SESSIONS, longestBytes = LONGEST_BYTES } = {},
): void {
  const sources = recordings.map(messagesOf);
  for (let number = 0; number < sessions; number++) {
    const source = sources[number % sources.length] ?? [];
    const messages = messagesFilling(source, longestBytes * ((number * GOLDEN_RATIO) % 1) ** 2);
    const timeAt = (step: number): string =>
      new Date(Date.UTC(2026, 0) + (number * 300 + step / 10) * MINUTE_MS).toISOString();
    const project = `project-${number % PROJECTS}`;
    const header = { type: "session", version: 3, id: randomUUID(), timestamp: timeAt(0), cwd: `/projects/${project}` };
    const entries = messages.map((message, step) => {
      const parentId = step > 0 ? `${number}-${step - 1}` : null;
      return { type: "message", id: `${number}-${step}`, parentId, timestamp: timeAt(step), message };
    });
    const projectFolder = join(folder, `--projects-${project}--`);
    mkdirSync(projectFolder, { recursive: true });
    const lines = [header, ...entries].map((record) => `${JSON.stringify(record)}\n`);
    writeFileSync(join(projectFolder, `${header.id}.jsonl`), lines.join(""));
  }
}
