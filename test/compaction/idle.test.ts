import { expect, it } from "vitest";
import type { Pi } from "../support/pi.ts";
import { CONSTRAINT, compactions, resume, runOf, SUMMARY, summaryCalls, turns } from "./sessions.ts";

const SLOW = { compaction: { idleDelayMs: 0, maxActiveMessages: 100 } };
const compacted = (pi: Pi) => pi.nextEvent((event) => event.type === "compaction_end" && event.reason === "manual");

it("asks once when the history slows Pi, within the smaller budget of an idle run", async () => {
  await using pi = await resume({ messages: turns(80), config: SLOW });
  expect(await pi.command("/context compaction")).toContain("due: the history is long enough to slow Pi");
  expect(pi.provider.requests).toEqual([]);
  await Promise.all([compacted(pi), pi.prompt("Go on.")]);
  for (const text of ["More.", "And more."]) await pi.prompt(text);

  expect(await pi.command("/context compaction")).toContain("not needed");
  expect((await compactions(pi)).map(runOf)).toMatchObject([{ reason: "idle", method: "model", calls: 1 }]);
  expect(pi.notices.map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/while idle.*1 call.*whenIdle/),
  );
  expect(summaryCalls(pi).map(({ text }) => text.includes("characters left out"))).toEqual([true]);
  expect(pi.provider.lastRequest().text).toContain(CONSTRAINT);
  expect(pi.errors).toEqual([]);
});

it("asks when a fold no longer keeps all that the user typed, and not for a long history alone", async () => {
  const config = { compaction: { idleDelayMs: 0 } };
  const wordy = turns(60, (turn) => `Rule ${turn}: ${"keep the totals exact and the dates plain. ".repeat(30)}`);
  await using brief = await resume({ messages: turns(60), model: "messages/32k", config });
  await brief.prompt("Go on.");
  expect(await brief.command("/context compaction")).toContain("not needed");
  expect(summaryCalls(brief)).toEqual([]);

  await using pi = await resume({ messages: wordy, model: "messages/32k", config });
  expect(await pi.command("/context compaction")).toContain("a fold no longer keeps all that you typed");
  await Promise.all([compacted(pi), pi.prompt("Go on.")]);
  await pi.prompt("More.");
  expect(await pi.command("/context compaction")).toContain("not needed");
  expect(pi.errors).toEqual([]);
});

it("takes prompts while the summary is being written", async () => {
  const summary = Promise.withResolvers<string>();
  await using pi = await resume({ messages: turns(40), config: SLOW, summarise: () => summary.promise });
  await pi.prompt("Go on.");
  await expect.poll(() => summaryCalls(pi).length, { timeout: 20_000 }).toBe(1);
  expect((await pi.state()).isCompacting).toBe(false);

  // The summary arrives in the middle of the next turn, which it must not interrupt.
  pi.provider.script(async () => {
    summary.resolve(SUMMARY);
    await expect.poll(() => pi.status.get("plimsoll-compaction"), { timeout: 20_000 }).toBeUndefined();
    return "Answered in full.";
  });
  await Promise.all([compacted(pi), pi.prompt("One more thing.")]);

  expect(JSON.stringify((await pi.entries()).at(-2))).toContain("Answered in full.");
  expect(summaryCalls(pi)).toHaveLength(1);
  expect(pi.errors).toEqual([]);
});

it("does not ask again after the user cancelled", async () => {
  await using pi = await resume({ messages: turns(40), config: SLOW, summarise: () => ({ stall: true }) });
  await pi.prompt("Go on.");
  await expect.poll(() => summaryCalls(pi).length, { timeout: 20_000 }).toBe(1);
  expect(await pi.command("/context compaction cancel")).toContain("cancelled");
  await pi.prompt("More.");

  expect(await pi.command("/context compaction")).toContain("not needed");
  expect(summaryCalls(pi)).toHaveLength(1);
  expect(await compactions(pi)).toEqual([]);
});

it("spends no more once the user turns it off", async () => {
  const summary = Promise.withResolvers<string>();
  const config = { compaction: { ...SLOW.compaction, maxConcurrentSegments: 1 } };
  await using pi = await resume({
    messages: turns(40),
    model: "messages/32k",
    config,
    summarise: () => summary.promise,
  });
  await pi.prompt("Go on.");
  await expect.poll(() => summaryCalls(pi).length, { timeout: 20_000 }).toBe(1);
  await pi.command("/context config set compaction.whenIdle false");
  summary.resolve(SUMMARY);
  await expect.poll(() => pi.status.get("plimsoll-compaction"), { timeout: 20_000 }).toBeUndefined();

  expect(summaryCalls(pi)).toHaveLength(1);
  expect(await pi.command("/context compaction")).not.toContain("Now");
  expect(await compactions(pi)).toEqual([]);
});

it("drops a summary of a branch that the user has left", async () => {
  const summary = Promise.withResolvers<string>();
  await using pi = await resume({ messages: turns(40), config: SLOW, summarise: () => summary.promise });
  await pi.prompt("Go on.");
  await expect.poll(() => summaryCalls(pi).length, { timeout: 20_000 }).toBe(1);
  await pi.goTo("e11");
  summary.resolve(SUMMARY);
  await pi.prompt("Start again from here.");

  expect(await pi.command("/context compaction")).not.toContain("Now");
  expect(await compactions(pi)).toEqual([]);
  expect(pi.errors).toEqual([]);
});

it("respects Pi's own switch for automatic compaction", async () => {
  await using pi = await resume({ messages: turns(40), config: SLOW, settings: { compaction: { enabled: false } } });
  await pi.prompt("Go on.");
  expect(await pi.command("/context compaction")).toMatch(/While idle +turned off/);
  expect(summaryCalls(pi)).toEqual([]);
});
