import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Change } from "@plimsoll/core/memory/event";
import { expect, onTestFinished, test } from "vitest";
import { MemoryJournal } from "./memory-journal.ts";

function newPath() {
  const folder = mkdtempSync(join(tmpdir(), "plimsoll-journal-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, "memory.jsonl");
}

const pin = (target: string): Change => ({
  op: "add",
  target,
  scope: { kind: "individual" },
  content: { kind: "pin", text: `Text of ${target}` },
  sources: [],
});
const targetsIn = (path: string) => new MemoryJournal(path).read().events.map(({ target }) => target);

/** It prints each id once its write is acknowledged, and rewrites the whole journal after every third. */
const WRITER = `
  import { writeSync } from "node:fs";
  import { MemoryJournal } from ${JSON.stringify(new URL("memory-journal.ts", import.meta.url).href)};
  const [path, name] = process.argv.slice(1);
  const journal = new MemoryJournal(path);
  for (let count = 0; ; count++) {
    const target = name + count;
    journal.commit([{ ...${JSON.stringify(pin("some"))}, target }]);
    writeSync(1, target + "\\n");
    if (count % 3 === 2) journal.rewrite(({ lines }) => lines);
    await new Promise((resolve) => setTimeout(resolve, 1));
  }`;

async function writeUntilKilled(path: string, name: string, writes: number) {
  const child = spawn(process.execPath, ["--input-type=module", "-e", WRITER, path, name], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  let printed = "";
  child.stdout.on("data", (text) => {
    printed += text;
    if (printed.split("\n").length > writes) setTimeout(() => child.kill("SIGKILL"), writes % 5);
  });
  expect((await once(child, "close"))[0]).not.toBe(0);
  return printed.split("\n").slice(0, -1);
}

test("processes that append and rewrite at once, and are killed at any moment, lose no acknowledged write", async () => {
  const path = newPath();
  const lane = async (name: string, counts: number[]) => {
    const acknowledged: string[] = [];
    for (const writes of counts) acknowledged.push(...(await writeUntilKilled(path, `${name}${writes}-`, writes)));
    return acknowledged;
  };
  const acknowledged = (await Promise.all([lane("a", [30, 3, 17, 24]), lane("b", [41, 12, 18, 6])])).flat();
  expect(acknowledged.length).toBeGreaterThanOrEqual(151);
  expect(targetsIn(path)).toEqual(expect.arrayContaining(acknowledged));
});

test("a write that is torn at any byte costs neither the one before it nor the one after", () => {
  const path = newPath();
  new MemoryJournal(path).commit([pin("before")]);
  const { length } = readFileSync(path);
  new MemoryJournal(path).commit([pin("törn")]);
  const whole = readFileSync(path);
  for (let end = length; end < whole.length; end += 7) {
    writeFileSync(path, whole.subarray(0, end));
    new MemoryJournal(path).commit([pin("after")]);
    expect(targetsIn(path)).toEqual(["before", "after"]);
  }
});

test("a rewrite leaves no copy of what it drops, and keeps what a later release wrote", () => {
  const journal = new MemoryJournal(newPath());
  journal.commit([pin("gone"), pin("kept")]);
  const later = '{"v":1,"id":"x","at":1,"op":"link","target":"kept"}';
  appendFileSync(journal.path, `\n${later}`);
  journal.rewrite(({ lines }) => lines.filter(({ event }) => event?.target !== "gone"));
  const folder = dirname(journal.path);
  const stored = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), "utf8"))
    .join();
  expect(stored).not.toContain("Text of gone");
  expect(stored).toContain(later);
  expect(targetsIn(journal.path)).toEqual(["kept"]);
});

test("a journal saved with a byte order mark and CRLF reads the same, and a later format is left alone", () => {
  const path = newPath();
  new MemoryJournal(path).commit([pin("one"), pin("two")]);
  writeFileSync(path, `\ufeff${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}\r\n`);
  expect(new MemoryJournal(path).read().lines.map(({ event }) => event?.target)).toEqual(["one", "two"]);
  writeFileSync(path, '{"format":"plimsoll-memory-v2"}');
  expect(() => new MemoryJournal(path).commit([pin("three")])).toThrow("plimsoll-memory-v2");
  expect(readFileSync(path, "utf8")).toBe('{"format":"plimsoll-memory-v2"}');
});

test("a correction that comes after its record's removal is refused, and leaves no words", () => {
  const journal = new MemoryJournal(newPath());
  journal.commit([{ op: "remove", target: "gone" }]);
  const late: Change = { op: "revise", target: "gone", content: { kind: "pin", text: "Late" }, sources: [] };
  expect(() => journal.commit([late])).toThrow("has been removed");
  expect(readFileSync(journal.path, "utf8")).not.toContain("Late");
});

test("a journal that a kill left empty still gets its format", () => {
  const path = newPath();
  writeFileSync(path, "");
  new MemoryJournal(path).commit([pin("one")]);
  expect(readFileSync(path, "utf8")).toMatch(/^{"format":"plimsoll-memory-v1"}\n/);
});
