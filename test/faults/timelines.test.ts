import { globSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { SAVED_ENTRIES, SavedTimelines, timelinesFolder } from "@plimsoll/inspector/library/saved-timelines";
import { expect, it, onTestFinished } from "vitest";
import { scratchAgentDir, WORKER_FILE } from "../support/library.ts";
import { reply, sessionFile, user } from "../support/session-files.ts";
import { databaseIn } from "./command.ts";
import { damaged, sampled } from "./random.ts";

async function savedTimeline() {
  const { agentDir, pathOf } = scratchAgentDir();
  const path = sessionFile([user("Where is the heron?"), reply("Gone.")], pathOf("birds"));
  const target = { key: "birds", path, synthetic: false, agentDir };
  const rows = [{ key: "birds", id: "session-1", entries: SAVED_ENTRIES.fewest }];
  const folder = timelinesFolder(databaseIn(agentDir));
  const start = () => new SavedTimelines(databaseIn(agentDir), WORKER_FILE);
  const reader = start();
  onTestFinished(() => reader.stop());
  const [update, read] = [() => start().update(rows, () => target), () => reader.read(target)];
  await update();
  const answer = await read();
  expect(JSON.parse(answer).totalCalls).toBe(1);
  return { update, read, answer, file: globSync(`${folder}/*`)[0] };
}

it("a timeline that is cut short or damaged is never shown, and is saved again", async () => {
  const { update, read, answer, file } = await savedTimeline();
  const bytes = readFileSync(file);
  const cuts = [0, 10, bytes.length - answer.length, bytes.length - 1].map((length) => bytes.subarray(0, length));
  for (const content of [...(await sampled(damaged(bytes), 200)), ...cuts]) {
    writeFileSync(file, content);
    expect([null, answer]).toContain(await read());
  }
  await update();
  expect(await read()).toBe(answer);
});

it("the draft of a save that was killed, another version's timeline and a stray folder are cleared away", async () => {
  const { update, read, answer, file } = await savedTimeline();
  writeFileSync(`${file}.draft`, readFileSync(file).subarray(0, 100));
  writeFileSync(file.replace(/\w+\.jsonl$/, "newer.jsonl"), '{"format":2}\n{}');
  mkdirSync(`${file}.folder`);
  rmSync(file);
  expect(await read()).toBeNull();
  await update();
  expect([await read(), readdirSync(dirname(file))]).toEqual([answer, [basename(file)]]);
});

it("a timeline that cannot be written counts as missing, and is saved once it can be", async () => {
  const { update, read, answer, file } = await savedTimeline();
  rmSync(dirname(file), { recursive: true });
  writeFileSync(dirname(file), "");
  await update();
  expect(await read()).toBeNull();
  rmSync(dirname(file));
  await update();
  expect(await read()).toBe(answer);
});
