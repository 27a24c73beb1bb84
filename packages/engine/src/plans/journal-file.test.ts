import { appendFileSync, mkdirSync, readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { planning } from "../../../../test/support/planning.ts";
import { scratchFolder } from "../../../../test/support/session-files.ts";
import { historyOf, workOf } from "../../../../test/support/work.ts";
import { appendToJournal, journalFolder, journalPath, pruneJournals, readJournal } from "./journal-file.ts";

const session = planning();
const records = () => session.journal.map((line) => JSON.parse(line));

beforeAll(() => void session.play(historyOf(workOf({ seed: 1, steps: 400, chat: 0.1 }))));

it("holds a call in under 1 KB on average, folds and additions included, and gives all back", () => {
  const path = journalPath(scratchFolder(), "a");
  for (const record of records()) appendToJournal(path, [record]);
  expect(new Set(records().map(({ type }) => type))).toEqual(new Set(["call", "fold", "addition"]));
  expect(readJournal(path)).toEqual(records());
  expect(statSync(path).size / session.calls.length).toBeLessThan(1024);
});

it("skips a torn or damaged line, and keeps what is written after it", () => {
  const path = journalPath(scratchFolder(), "a");
  const [first, second] = records();
  appendToJournal(path, [first]);
  appendFileSync(path, `\nnull\n${JSON.stringify({ ...second, account: null })}\n{"type":"fold","notes":"x"}\n{"ty`);
  appendToJournal(path, [second]);
  expect(readJournal(path)).toEqual([first, second]);
});

it("copies the records around a fold whose text is damaged, as a fork does", () => {
  const [parent, fork] = ["a", "b"].map((id) => journalPath(scratchFolder(), id));
  const [call, fold] = ["call", "fold"].map((wanted) => records().find(({ type }) => type === wanted));
  appendToJournal(parent, [call]);
  appendFileSync(parent, `\n${JSON.stringify({ ...fold, notes: "x" })}`);
  appendToJournal(fork, readJournal(parent));
  expect(readJournal(fork)).toEqual([call, { ...fold, notes: [[], []] }]);
});

it("refuses a later format by name", () => {
  const path = journalPath(scratchFolder(), "a");
  appendToJournal(path, []);
  writeFileSync(path, '{"format":"plimsoll-plans-v2"}');
  expect(() => readJournal(path)).toThrow("plimsoll-plans-v2");
});

it("keeps a journal inside its folder, whatever the session's id", () => {
  expect(dirname(journalPath("/agent", "../../a/b"))).toBe(journalFolder("/agent"));
});

it("prunes to the cap, sparing the current journal and the newest that fit", () => {
  const agentDir = scratchFolder();
  mkdirSync(`${journalFolder(agentDir)}/folder`, { recursive: true });
  for (const [time, [name, size]] of Object.entries({ current: 40, old: 40, recent: 40, huge: 500 }).entries()) {
    writeFileSync(journalPath(agentDir, name), "x".repeat(size));
    utimesSync(journalPath(agentDir, name), time + 1, time + 1);
  }
  pruneJournals(agentDir, 100, journalPath(agentDir, "current"));
  expect(readdirSync(journalFolder(agentDir)).sort()).toEqual(["current.jsonl", "folder", "recent.jsonl"]);
});
