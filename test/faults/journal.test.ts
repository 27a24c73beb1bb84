import { readFileSync } from "node:fs";
import { join } from "node:path";
import { appendToJournal, readJournal } from "@plimsoll/engine/plans/journal-file";
import { expect, it } from "vitest";
import { modelOf, planning } from "../support/planning.ts";
import { fileWith, scratchFolder } from "../support/session-files.ts";
import { historyOf, workOf } from "../support/work.ts";
import { damaged, mistyped, sampled } from "./random.ts";

it("plans a request that fits, with the user's words, whatever became of the journal", async () => {
  const session = planning(modelOf(32_000));
  const history = historyOf(workOf({ seed: 1, steps: 50 }));
  session.play(history);
  const records = session.journal.map((line) => JSON.parse(line));
  const lastFold = records.findLastIndex(({ type }) => type === "fold");
  expect(lastFold).toBeGreaterThan(0);
  const recent = [records[lastFold], records.at(-1)];

  const folder = scratchFolder();
  let files = 0;
  const written = (stored) => {
    const path = join(folder, `${++files}.jsonl`);
    appendToJournal(path, stored);
    return path;
  };
  const retyped = await sampled(mistyped(recent, 4), 100);
  // Without its header: another format is refused by name.
  const body = readFileSync(written(recent), "utf8").replace(/.*/, "");
  const paths = [
    written([]),
    ...retyped.filter(([fold]) => fold.notes !== undefined).map(written),
    ...(await sampled(damaged(Buffer.from(body)), 50)).map((bytes) => fileWith(bytes, join(folder, `${++files}`))),
  ];
  const { text: opening } = history[0].content[0];
  for (const path of paths) {
    session.journal = readJournal(path).map((record) => JSON.stringify(record));
    session.restart();
    const { tokens, text, plan } = session.plan();
    expect([tokens < 32_000, plan.tooLarge, text.includes(opening)], path).toEqual([true, false, true]);
  }
});
