import { reduce } from "@plimsoll/core/memory/reducer";
import { expect, test } from "vitest";
import { toEntry } from "./entry.ts";
import { SessionMemory } from "./memory-entries.ts";

function read(...entries: [customType: string, data: object][]) {
  const memory = new SessionMemory("session");
  for (const [at, [customType, data]] of entries.entries()) {
    const timestamp = new Date(Date.UTC(2026, 0, 1, 0, at)).toISOString();
    memory.add(
      toEntry({
        type: "custom",
        id: `e${at}`,
        timestamp,
        customType,
        data: { schemaVersion: 1, mutationId: `m${at}`, createdAt: 1, ...data },
      }),
    );
  }
  const { records } = reduce(memory.events);
  return {
    records,
    skipped: memory.skipped,
    statuses: Object.fromEntries([...records].map(([id, { status }]) => [id, status])),
  };
}

const PIN = "ds4-context-pin-v1";
const MEMORY = "ds4-context-memory-v1";
const pin = (id: string, more = {}) => ({ id, scope: "session", content: `Pin ${id}`, createdAt: 1, ...more });
const claim = (id: string, key: string) => ({
  id,
  scope: "session",
  claim: `Claim ${id}`,
  key,
  createdAt: 1,
  sourceEntryIds: ["u1"],
});

test("DS4's additions, supersessions and statuses give the state that DS4 shows", () => {
  const { statuses, skipped, records } = read(
    [PIN, { operation: "add", item: pin("a", { classification: "local-only" }) }],
    [PIN, { operation: "add", item: pin("b") }],
    [PIN, { operation: "status", pinId: "b", status: "deleted" }],
    [PIN, { operation: "add", item: pin("leafless", { scope: "branch" }) }],
    [PIN, { operation: "add", item: pin("repeated"), mutationId: "m0" }],
    [MEMORY, { operation: "add", item: claim("c", "port") }],
    [MEMORY, { operation: "supersede", previousId: "c", item: claim("d", "port") }],
    [MEMORY, { operation: "add", item: claim("e", "port") }],
  );
  expect(statuses).toEqual({ a: "active", b: "unpinned", c: "superseded", d: "active", e: "invalid" });
  expect(skipped).toEqual([{ entryId: "e3", cause: "damaged" }]);
  expect(records.get("a")?.content).toEqual({ kind: "pin", text: "Pin a", level: "local-only" });
});

test("a rebase checkpoint's items hold from the checkpoint on, and can be changed after it", () => {
  const pins = [pin("a", { scope: "branch", branchLeafId: "old", status: "active" }), pin("b", { status: "deleted" })];
  const { statuses, records } = read(
    ["ds4-rebase-checkpoint-v1", { id: "k", sourceSessionId: "source", pins, memories: [claim("c", "port")] }],
    [MEMORY, { operation: "status", memoryId: "c", status: "expired" }],
  );
  expect(statuses).toEqual({ a: "active", b: "unpinned", c: "expired" });
  expect(records.get("a")?.scope).toEqual({ kind: "branch", entryId: "e0" });
});
