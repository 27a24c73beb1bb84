import { setTimeout as sleep } from "node:timers/promises";
import { HEADINGS } from "@plimsoll/core/compaction/points";
import { describe, expect, it } from "vitest";
import type { Reply } from "../support/provider.ts";
import { CONSTRAINT, compactions, KEEP_LITTLE, resume, runOf, SUMMARY, summaryCalls, turns, work } from "./sessions.ts";

const headingsOf = (summary: string) => [...summary.matchAll(/^## (.*)$/gm)].map(([, heading]) => heading);
const occurrences = (text: string, part: string) => text.split(part).length - 1;

it("summarises in one call where the input fits, from whole results and with the user's instructions", async () => {
  await using pi = await resume({ messages: turns(20) });
  expect(await pi.command("/context compact-preview")).toMatch(/Calls +1\n/);
  expect(pi.provider.requests).toHaveLength(0);
  const result = await pi.compact("Dwell on the rounding.");

  const [call, ...others] = summaryCalls(pi);
  expect(others).toEqual([]);
  expect(call?.text).toContain("total_0_100 = add(100, 0)");
  expect(call?.text).toContain("Dwell on the rounding.");
  expect(headingsOf(result.summary)).toEqual(HEADINGS);
  for (const part of [CONSTRAINT, "`total_0_100`", "src/module3.ts", "npm test -- module3"]) {
    expect(result.summary).toContain(part);
  }
  const spend = (await pi.entries()).filter((entry) => entry.type === "usage");
  expect(spend).toMatchObject([{ kind: "compaction", provider: "messages", model: "200k" }]);
  expect(runOf(result)).toMatchObject({ method: "model", calls: 1, cost: spend[0]?.usage.cost.total });
  expect(await pi.command("/context compaction")).toMatch(/enabled: true.*on request, by messages\/200k, 1 call/s);
  expect(await pi.command("/context summaries")).toMatch(/segment +level 0, #1 to #\d+/);
  expect(await pi.command(`/context summaries ${runOf(result).nodes[0]?.id}`)).toContain("Finish the ledger.");

  await pi.prompt("Go on.");
  const { text } = pi.provider.lastRequest();
  expect([CONSTRAINT, "Finish the ledger.", "Module 10 is sound."].map((part) => occurrences(text, part))).toEqual([
    1, 1, 1,
  ]);
  expect(text).not.toContain("## Files Read");

  await pi.restart({ extensions: [] });
  await pi.prompt("And without the extension?");
  expect(pi.provider.lastRequest().text).toContain(result.summary);
  expect(pi.errors).toEqual([]);
});

it.each(["messages", "chat", "responses"])("resumes and compacts a long session on a 32k model (%s)", async (api) => {
  let [open, most] = [0, 0];
  const summarise = async () => {
    most = Math.max(most, ++open);
    await sleep(30);
    open--;
    return `${SUMMARY}\n## Current State\n${Array.from({ length: 500 }, (_, n) => `- Fact number ${n} holds.`).join("\n")}`;
  };
  await using pi = await resume({ messages: turns(80), model: `${api}/32k`, summarise });
  await pi.prompt("Where were we?");
  expect(summaryCalls(pi)).toEqual([]);
  const run = runOf(await pi.compact());
  await pi.prompt("Go on.");

  expect(pi.errors).toEqual([]);
  expect(Math.max(...pi.provider.requests.map(({ tokens }) => tokens))).toBeLessThan(32_000 - 8000);
  expect(most).toBe(2);
  expect(run).toMatchObject({ method: "model", calls: summaryCalls(pi).length });
  expect(run.nodes.at(-1)).toMatchObject({ kind: "aggregate", sources: { firstId: "e0" } });
  const read = summaryCalls(pi)
    .map(({ text }) => text)
    .join("");
  for (let turn = 0; turn < 60; turn++) expect(read).toContain(`total_${turn}_100 =`);
  expect(pi.provider.lastRequest().text).toContain(CONSTRAINT);
  expect(pi.provider.lastRequest().text).toContain("- Fact number 0 holds.");
  expect(pi.events).toContainEqual(expect.objectContaining({ statusText: expect.stringMatching(/^summarising 2\//) }));
  expect(pi.status.get("plimsoll-compaction")).toBeUndefined();
});

describe("with a summariser that", () => {
  const FAILURES: [string, Reply, RegExp][] = [
    ["errors", { error: "No credit left." }, /failed.*No credit left/],
    ["is down", { error: "Overloaded.", status: 529 }, /failed.*Overloaded/],
    ["stalls", { stall: true }, /stalled/],
    ["returns nothing", "", /empty/],
    ["only thinks", { thinking: SUMMARY }, /empty/],
    ["chats", "Sure! I will edit `made_up.ts` now.", /not a summary/],
  ];

  it.each(FAILURES)("%s, the summary is made without it and the session goes on", async (_, reply, failure) => {
    const config = { compaction: { stallTimeoutMs: "stall" in Object(reply) ? 300 : 60_000 } };
    await using pi = await resume({ messages: turns(30), model: "messages/32k", config, summarise: () => reply });
    const result = await pi.compact();
    await pi.prompt("Go on.");

    expect(runOf(result)).toMatchObject({ method: "plain", failure: expect.stringMatching(failure) });
    expect(summaryCalls(pi).length).toBeLessThanOrEqual(4);
    expect(headingsOf(result.summary)).toEqual(HEADINGS);
    expect(result.summary).toContain(CONSTRAINT);
    expect(result.summary).not.toContain("made_up");
    expect(pi.notices.map(({ message }) => message)).toEqual([expect.stringMatching(failure)]);
    expect(occurrences(pi.provider.lastRequest().text, CONSTRAINT)).toBe(1);
    expect(pi.errors).toEqual([]);
  });

  it("invents values, none of them is quoted, and no invented file is listed", async () => {
    const text = `${SUMMARY}\n## Files Modified\n- src/ghost.ts\n## Critical Exact Values\n- \`PORT=9999\` and "no such table"\n- cut \`sho`;
    await using pi = await resume({ messages: turns(20), summarise: () => ({ text, cutShort: true }) });
    const result = await pi.compact();
    await pi.prompt("Go on.");

    expect(runOf(result)).toMatchObject({ method: "model", unquoted: 2 });
    for (const sent of [result.summary, pi.provider.lastRequest().text]) {
      expect(sent).toContain("- PORT=9999 (unverified) and no such table (unverified)");
      expect(sent).toContain("`total_0_100`");
      expect(sent).not.toMatch(/ghost|`sho/);
    }
  });

  it("fails on one segment, the others are kept, and the next compaction goes on from there", async () => {
    const config = { compaction: { maxConcurrentSegments: 1 } };
    await using pi = await resume({ messages: turns(30), model: "messages/32k", settings: KEEP_LITTLE, config });
    pi.provider.script("## Objective\n- Already paid for.", { error: "No credit left." });
    const result = await pi.compact();
    expect(result.summary).toContain("- Already paid for.");
    expect(pi.notices.map(({ message }) => message)).toEqual([expect.stringMatching(/only part.*No credit left/)]);

    const refused = /total_\d+_100 =/.exec(summaryCalls(pi)[1]?.text ?? "")?.[0];
    await work(pi, 100);
    expect(runOf(await pi.compact()).failure).toBeUndefined();
    const read = summaryCalls(pi)
      .slice(2)
      .map(({ text }) => text)
      .join("");
    expect([refused, "Already paid for.", "total_0_100 ="].map((part) => read.includes(`${part}`))).toEqual([
      true,
      true,
      false,
    ]);
  });

  it("fails once with a passing fault, the call is made again", async () => {
    await using pi = await resume({ messages: turns(20) });
    pi.provider.script({ error: "Overloaded.", status: 529 });
    expect(runOf(await pi.compact())).toMatchObject({ method: "model", calls: 2 });
  });
});

it("leaves no compaction when the user cancels, and keeps the spend", async () => {
  await using pi = await resume({ messages: turns(40), model: "chat/32k", summarise: () => ({ stall: true }) });
  pi.provider.script(SUMMARY);
  const compacting = pi.compact().catch((error: Error) => error.message);
  await expect.poll(() => summaryCalls(pi).length, { timeout: 20_000 }).toBe(3);
  await pi.send({ type: "abort" });

  expect(await compacting).toMatch(/cancelled/);
  expect(await compactions(pi)).toEqual([]);
  expect((await pi.entries()).filter(({ type }) => type === "usage")).toHaveLength(1);
  await pi.prompt("Go on.");
  expect(summaryCalls(pi)).toHaveLength(3);
  expect(pi.errors).toEqual([]);
});

it("keeps the first turn's words through ten compactions, each of which reads only what is new", async () => {
  await using pi = await resume({ messages: turns(12), model: "messages/32k", settings: KEEP_LITTLE });
  const raw = JSON.stringify(await pi.entries());
  for (let round = 1; round <= 10; round++) {
    await work(pi, 100 + round);
    // One failure on the way loses nothing: the next run reads what it did not.
    if (round === 9) pi.provider.script({ error: "No." });
    await pi.compact();
  }
  await pi.prompt("Go on.");

  expect(occurrences(pi.provider.lastRequest().text, CONSTRAINT)).toBe(1);
  const entries = await compactions(pi);
  const [second, ninth, tenth] = [1, 8, 9].map((index) => entries[index] ?? { summary: "" });
  expect(entries).toHaveLength(10);
  expect(ninth?.summary).toContain("Finish the ledger.");
  for (const part of [CONSTRAINT, "src/module1.ts"]) expect(tenth?.summary).toContain(part);
  const [last, eighth] = [runOf(entries[9] ?? {}), runOf(entries[7] ?? {})];
  expect(last.nodes).toMatchObject([{ kind: "update", children: [eighth.nodes[0]?.id], sources: { firstId: "e0" } }]);
  expect(JSON.stringify(last).length).toBeLessThan(JSON.stringify(runOf(entries[1] ?? {})).length + 30);
  expect(second?.summary).toContain(CONSTRAINT);
  const read = summaryCalls(pi).at(-1)?.text;
  expect(read).toMatch(/Finish the ledger.*total_109_100.*total_110_100/s);
  expect(read).not.toContain("total_108_100");
  expect(JSON.stringify(await pi.entries()).startsWith(raw.slice(0, -1))).toBe(true);
  expect(pi.errors).toEqual([]);
});

it("recovers when the provider's window is smaller than the catalogue says", async () => {
  const overflow = { error: "prompt is too long: 20000 tokens > 16000 maximum" };
  const respond = ({ tokens, tools }: { tokens: number; tools: unknown[] }) =>
    tokens > 16_000 ? overflow : tools.length > 0 ? "Done." : SUMMARY;
  await using pi = await resume({ messages: turns(6), settings: KEEP_LITTLE, respond });
  await pi.prompt("Go on.");

  expect((await compactions(pi)).map(runOf)).toMatchObject([{ reason: "overflow", method: "model" }]);
  expect(pi.provider.requests.filter(({ error }) => error)).toHaveLength(1);
  expect(pi.provider.lastRequest().text).toContain(CONSTRAINT);
});

it("builds on a summary that Pi wrote while ours were off, and checks its values", async () => {
  const config = { compaction: { enabled: false } };
  await using pi = await resume({ messages: turns(6), settings: KEEP_LITTLE, config });
  expect(await pi.command("/context compaction")).toContain("enabled: false");
  pi.provider.script("## Goal\nShip `invented_name`.", "More.");
  await pi.compact();
  await pi.command("/context config set compaction.enabled true");
  await pi.command("/context config set compaction.model none");
  await pi.prompt("Go on.");
  await work(pi, 100);
  const result = await pi.compact();

  expect(result.summary).toContain("## Objective\n- Ship invented_name (unverified).");
  expect(runOf(result)).toMatchObject({ calls: 0, nodes: [{ children: [(await compactions(pi))[0]?.id] }] });
});
