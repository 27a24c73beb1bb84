import { expect, it } from "vitest";
import { historyOf } from "../../../../test/support/work.ts";
import { Branch } from "../history/branch.ts";
import { PlanJournal } from "../planner/journal.ts";
import { COLD_CALIBRATION } from "../tokens/calibration.ts";
import { JournalScores } from "./journal-scores.ts";

const read = (path) => ({ text: "", calls: [{ name: "read", arguments: { path }, result: "ok" }] });
const describe = () => ({ model: undefined, calibration: COLD_CALIBRATION });

it("scores unplanned calls by what a compaction kept, and waits for a running call's results", () => {
  const messages = historyOf([{ user: "Go." }, read("old.ts"), read("kept.ts"), read("kept.ts"), read("old.ts")]);
  const summary = { role: "note", source: "compaction", id: "c", time: 0, content: [], keptFromId: "m4" };
  const scores = new JournalScores(Branch.of(messages.toSpliced(5, 0, summary)), new PlanJournal());
  expect([...scores.follow(false, describe)]).toHaveLength(3);
  expect([...scores.follow(true, describe)]).toHaveLength(1);
  expect(scores.samples.slice(2).map(({ tally: { ratios } }) => [ratios.path, ratios.request])).toEqual([
    [
      [1, 1],
      [0, 1],
    ],
    [
      [0, 1],
      [0, 1],
    ],
  ]);
});
