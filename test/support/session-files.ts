// Session files for tests, written record by record, so that they can be damaged at will.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export type Row = Record<string, unknown>;

const START = Date.UTC(2026, 0, 1);

export const header = (fields: Row = {}): Row => ({
  type: "session",
  version: 3,
  id: "session-1",
  timestamp: new Date(START).toISOString(),
  cwd: "/home/dev/shop",
  ...fields,
});

export const usage = (input = 100, total = 0.01) => ({
  input,
  output: 10,
  cacheRead: 0,
  cacheWrite: 0,
  cost: { input: total, output: 0, cacheRead: 0, cacheWrite: 0, total },
});

const blocks = (content: unknown) => (typeof content === "string" ? [{ type: "text", text: content }] : content);

export const message = (fields: Row): Row => ({ type: "message", message: fields });

export const user = (content: unknown): Row => message({ role: "user", content: blocks(content) });

export const reply = (content: unknown, fields: Row = {}): Row =>
  message({
    role: "assistant",
    content: blocks(content),
    provider: "mock",
    model: "large",
    usage: usage(),
    stopReason: "stop",
    ...fields,
  });

export const toolCall = (id: string, name: string, values: Row) => ({ type: "toolCall", id, name, arguments: values });

export const result = (toolCallId: string, content: unknown, fields: Row = {}): Row =>
  message({ role: "toolResult", toolCallId, toolName: "read", content: blocks(content), isError: false, ...fields });

/** Ids are `e1`, `e2`, …, a second apart. Each row follows the one before, unless it names its own id or parent. */
export function chain(rows: Row[]): Row[] {
  let parentId: unknown = null;
  return rows.map((row, index) => {
    const timestamp = new Date(START + (index + 1) * 1000).toISOString();
    const entry = { type: row.type, id: `e${index + 1}`, parentId, timestamp, ...row };
    parentId = entry.id;
    return entry;
  });
}

/** A string stands for a line as it is. */
export const jsonLines = (rows: (Row | string)[]) =>
  rows.map((row) => `${typeof row === "string" ? row : JSON.stringify(row)}\n`).join("");

/** Removed when the test ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "plimsoll-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function fileWith(content: string | Uint8Array, path = join(scratchFolder(), "session.jsonl")): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export const sessionFile = (rows: Row[], path?: string) => fileWith(jsonLines([header(), ...chain(rows)]), path);
