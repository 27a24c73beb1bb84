import { appendFileSync, rmSync } from "node:fs";
import { measureByKind } from "@plimsoll/core/tokens/measure";
import { contextAfter } from "@plimsoll/pi/session/context";
import { expect, test } from "vitest";
import {
  chain,
  jsonLines,
  reply,
  result,
  sessionFile,
  toolCall,
  user,
} from "../../../../test/support/session-files.ts";
import { OpenSession, OpenSessions } from "./open-session.ts";
import { measuresOfPart } from "./open-session-records.ts";

test("records hold a label, but no body", () => {
  const rows = [
    user(`Fix\n  the cart ${"x".repeat(5000)}`),
    reply([toolCall("1", "read", { path: "a.ts" })]),
    result("1", "BODY"),
  ];
  const session = new OpenSession(sessionFile(rows));
  expect(session.title).toMatch(/^Fix the cart x+…$/);
  expect(session.tree.get("e3")).toMatchObject({ label: "read a.ts", toolResult: { path: "a.ts" } });
  expect(JSON.stringify(session.tree.nodes)).not.toContain("BODY");
  expect(session.body(session.tree.get("e3")).message.content[0].text).toBe("BODY");
});

test("each part of a context is measured as it was sent, edits and checkpoints included", () => {
  const session = new OpenSession(
    sessionFile([
      result("1", "long ".repeat(100)),
      { type: "context_edit", targetId: "e1", replacement: { content: "short" } },
      {
        type: "compaction",
        summary: "s",
        firstKeptEntryId: "e1",
        systemMessage: { role: "system", content: "Be brief" },
      },
    ]),
  );
  const parts = contextAfter(session.tree.branchThrough());
  const messages = parts.map((part) => session.messageOf(part));
  expect(messages.map(({ role }) => role)).toEqual(["system", "note", "toolResult"]);
  expect(messages[2].content[0].text).toBe("short");
  expect(parts.map(measuresOfPart)).toEqual(messages.map(measureByKind));
});

test("a held session follows appends, is reopened after a rewrite, and fails once deleted", () => {
  const sessions = new OpenSessions();
  const path = sessionFile([user("a")]);
  const first = sessions.open(path);
  appendFileSync(path, jsonLines(chain([user("a"), reply("b"), { type: "session_info", name: "Cart" }]).slice(1)));
  expect(sessions.open(path)).toBe(first);
  expect([first.calls.length, first.title]).toEqual([1, "Cart"]);
  sessionFile([user("another request")], path);
  expect(() => first.body(first.calls[0])).toThrow(/changed while/);
  expect(sessions.open(path).title).toBe("another request");
  rmSync(path);
  expect(() => sessions.open(path)).toThrow(/ENOENT/);
});

test("the least recently used session is let go", () => {
  const sessions = new OpenSessions();
  const [stale, used] = [sessionFile([]), sessionFile([])].map((path) => sessions.open(path));
  for (let count = 0; count < 10; count++) {
    sessions.open(sessionFile([]));
    expect(sessions.open(used.path)).toBe(used);
  }
  expect(sessions.open(stale.path)).not.toBe(stale);
});
