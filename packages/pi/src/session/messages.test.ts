import { expect, test } from "vitest";
import { reply, result, toolCall, usage, user } from "../../../../test/support/session-files.ts";
import { toEntry } from "./entry.ts";
import { toMessage } from "./messages.ts";
import { spendOf } from "./spend.ts";

test("well-formed content is shared with Pi, signatures and all", () => {
  const content = [
    { type: "thinking", thinking: "hm", thinkingSignature: "sig" },
    toolCall("1", "read", { path: "a" }),
  ];
  expect(toMessage(reply(content).message, "id").content).toBe(content);
});

test("malformed content is repaired in a copy", () => {
  const content = [null, { type: "text", text: 5 }, { type: "toolCall", name: "read" }, { type: "text", text: "ok" }];
  const converted = toMessage(
    reply(content, { usage: { input: "many", output: -1, cost: { output: 2 } } }).message,
    "id",
  );
  expect(converted.content).toEqual([toolCall("", "read", {}), { type: "text", text: "ok" }]);
  expect(converted.usage).toMatchObject({ input: 0, output: 0, cost: { total: 2 } });
  expect(content[2]).toEqual({ type: "toolCall", name: "read" });
});

test("numbers in quotes and a time in seconds mean the same", () => {
  const typed = reply("a", { timestamp: 1_800_000_000, usage: { input: "9", cost: { total: "0.5" } } });
  expect(toMessage(typed.message, "id")).toMatchObject({ time: 1.8e12, usage: { input: 9, cost: { total: 0.5 } } });
});

test("a system patch keeps its deletions", () => {
  const patch = { role: "system", content: "", sections: { a: "x", b: null }, toolsRemoved: [{ name: "bash" }] };
  expect(toMessage(patch, "id")).toMatchObject({ content: [], sections: { a: "x", b: null }, toolsRemoved: ["bash"] });
});

test("spend is found in five places, and nowhere else", () => {
  const rows = [
    reply("a", { usage: usage(1, 1) }),
    result("1", "b", { usage: usage(1, 2) }),
    { type: "compaction", usage: usage(1, 3) },
    { type: "branch_summary", usage: usage(1, 4) },
    { type: "usage", provider: "p", model: "m", usage: usage(1, 5) },
    { type: "custom", usage: usage(1, 6) },
    result("1", "b"),
    user("c"),
  ];
  const spends = rows.flatMap((row) => spendOf(toEntry(row)) ?? []);
  expect(spends.map(({ usage, model }) => [usage.cost.total, model])).toEqual([
    [1, "mock/large"],
    [2, null],
    [3, null],
    [4, null],
    [5, "p/m"],
  ]);
});
