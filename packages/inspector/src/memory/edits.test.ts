import { expect, test } from "vitest";
import { scratchAgentDir } from "../../../../test/support/library.ts";
import { writeFiles } from "../../../../test/support/pi-home.ts";
import { added, event, fact, journal, memoryEntry, SHOP, SHOP_ROWS } from "../../../../test/support/remembered.ts";
import { chain, fileWith, header, jsonLines } from "../../../../test/support/session-files.ts";
import { memoryTasks } from "./memory-tasks.ts";

const { addMemory, editMemory, memory, memoryRecord } = memoryTasks;

function shop(...forks: object[][]) {
  const { agentDir, pathOf } = scratchAgentDir();
  const parentSession = fileWith(SHOP, pathOf("shop"));
  const paths = forks.map((rows, index) => {
    const start = header({ id: `fork${index}`, parentSession, timestamp: "2026-02-01T00:00:00Z" });
    return fileWith(jsonLines([start, ...chain([...SHOP_ROWS, ...rows])]), pathOf(`fork${index}`));
  });
  const home = { agentDir, paths: [parentSession, ...paths] };
  const pins = () =>
    memory(home, { kind: "pin", show: "all" }).rows.map(({ key, state, where }) => [key, state, where]);
  return { home, pins };
}

test("a pin that forks share is one row, and one that a fork has unpinned is two", () => {
  const unpinned = memoryEntry(event("unpin", 40, { op: "status", target: "p-main", status: "unpinned" }));
  const { home, pins } = shop([], [unpinned]);
  expect(pins()).toEqual([
    ["p-main@fork1", "unpinned", "In one session"],
    ["p-main@fork0", "active", "In 2 sessions"],
  ]);
  expect(() => editMemory(home, { op: "unpin", of: "p-main" })).toThrow("p-main@fork0, p-main@fork1");
  editMemory(home, { op: "unpin", of: "p-main@fork0" });
  expect(pins()).toEqual([["p-main", "unpinned", "In 3 sessions"]]);
});

test("a correction of a stale revision, a secret, a blank and a contradiction change nothing", () => {
  const { home } = shop();
  const add = (text) => addMemory(home, { kind: "fact", text }, "everywhere");
  const first = add("The editor is Vim");
  expect(add("the editor is vim.")).toEqual(first);
  const refusals = [
    editMemory(home, { op: "correct", of: "f-port", text: "It is 1.", revision: 1 }),
    editMemory(home, { op: "correct", of: "f-port", text: `Use ghp_${"a1B2c3D4e5F6".repeat(3)}` }),
    editMemory(home, { op: "unpin", of: "f-port" }),
    add(" \n"),
    add("The editor is Emacs"),
  ];
  const causes = [
    "corrected elsewhere",
    "secret",
    "You can: correct, expire",
    "needs some text",
    "about the same thing",
  ];
  expect(refusals).toEqual(causes.map((cause) => ({ refusal: expect.stringContaining(cause) })));
  expect(memory(home, { kind: "fact" }).rows.map(({ text }) => text)).toEqual([
    "The editor is Vim",
    "The staging port is 9042.",
  ]);
});

test("restoring a fact whose time is up makes it last, and keeps its privacy level", () => {
  const { home } = shop();
  const lapsed = added("f-week", fact("This week I use npm.", { validUntil: 1, level: "local-only" }));
  writeFiles(home.agentDir, { "plimsoll/data/memory.jsonl": journal([lapsed]) });
  expect(memoryRecord(home, "f-week")?.state).toBe("expired");
  editMemory(home, { op: "restore", of: "f-week" });
  editMemory(home, { op: "correct", of: "f-week", text: "I use npm." });
  expect(memoryRecord(home, "f-week")).toMatchObject({ state: "active", content: { level: "local-only" } });
});

test("an unmigrated root is named, and the rest of memory is still shown", () => {
  const { home } = shop();
  writeFiles(home.agentDir, { "plimsoll/data/persona/state.json": {} });
  expect(memory(home, {})).toMatchObject({
    answer: "Plimsoll remembers 1 pin, 1 fact and 1 agreement.",
    notices: [expect.stringContaining("LEGACY_MIGRATION_REQUIRED")],
  });
});
