import { expect, test } from "vitest";
import { CompactionCoordinator } from "./coordinator.ts";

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
