import { setImmediate } from "node:timers/promises";
import { Branch } from "@plimsoll/core/history/branch";
import { expect, test, vi } from "vitest";
import { CompactionCoordinator } from "./coordinator.ts";
import { Run } from "./run.ts";

async function noticesAfterThreeThresholds(mode, enabled) {
  const session = { settings: () => ({ compaction: { enabled } }), isPlanning: () => true };
  const coordinator = new CompactionCoordinator(session, {});
  const notices = [];
  for (let turn = 0; turn < 3; turn++) {
    await coordinator.beforeCompaction({ reason: "threshold" });
    coordinator.explainRefusal({ mode, ui: { notify: (text) => notices.push(text) } });
  }
  return notices;
}

test("the terminal is told once why Pi's threshold is refused, and its later lines are blanked", async () => {
  expect(await noticesAfterThreeThresholds("tui", true)).toEqual([expect.stringContaining("need not compact"), "", ""]);
});

test("nothing is said outside the terminal, or of a compaction that Pi ran and the user cancelled", async () => {
  expect(await noticesAfterThreeThresholds("rpc", true)).toEqual([]);
  expect(await noticesAfterThreeThresholds("tui", false)).toEqual([]);
});

test("in the terminal, a summariser's failure is told only after Pi has redrawn the chat", async () => {
  vi.spyOn(Run.prototype, "write").mockResolvedValue();
  const plimsoll = { version: 1, reason: "manual", method: "plain", calls: 1, failure: "it stalled" };
  vi.spyOn(Run.prototype, "result").mockReturnValue({ summary: "", details: { plimsoll } });
  const told = [];
  const session = {
    settings: () => ({ compaction: { enabled: true } }),
    isPlanning: () => true,
    managed: { planner: { branch: () => new Branch() } },
    tell: (text) => told.push(text),
  };
  const coordinator = new CompactionCoordinator(session, {});
  const { signal } = new AbortController();
  await coordinator.beforeCompaction({ reason: "manual", preparation: {}, branchEntries: [], signal });
  await coordinator.afterCompaction({ mode: "tui" });
  expect(told).toEqual([]);
  await setImmediate();
  expect(told).toEqual([expect.stringContaining("it stalled")]);
});
