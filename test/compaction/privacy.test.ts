import { expect, it } from "vitest";
import type { Pi } from "../support/pi.ts";
import { writeFiles } from "../support/pi-home.ts";
import type { RecordedRequest } from "../support/provider.ts";
import { isSummaryCall, KEEP_LITTLE, resume, runOf, SUMMARY, summaryCalls, turns, work } from "./sessions.ts";

const PRIVATE = "[ds4:local-only]Project Orchid[/ds4:local-only]";
const PASSWORD = "vq7Lm2Xp9Rt4Zw8K";

/** It puts what it was told in other words, which no filter could recognise. */
const summarise = ({ text }: RecordedRequest) =>
  /Orchid|flower/.test(text) ? `${SUMMARY}\n## Current State\n- The plan is named after a flower.` : SUMMARY;

const leaks = (pi: Pi) =>
  pi.provider.requests.filter(({ provider, text }) => provider !== "ollama" && /Orchid|flower|vq7Lm2/.test(text));

/** A session with one restricted message and a password, both old enough to be summarised. */
async function start(model: string, compaction: object = {}) {
  const pi = await resume({ messages: turns(3), model, settings: KEEP_LITTLE, summarise, config: { compaction } });
  await pi.prompt(`This is for ${PRIVATE}. Use postgres://app:${PASSWORD}@db.example.com/shop`);
  await work(pi, 100);
  return pi;
}

it("keeps a local model's summary of restricted text from a remote one, which summarises afresh", async () => {
  await using pi = await start("ollama/200k");
  expect((await pi.compact()).summary).toContain("flower");
  await pi.prompt("Go on.");
  expect(pi.provider.lastRequest().text).toContain("flower");

  await pi.setModel("messages/200k");
  await pi.prompt("Go on elsewhere.");
  await work(pi, 101);
  expect(runOf(await pi.compact()).nodes).toMatchObject([{ kind: "segment", children: [] }]);
  await pi.restart();
  await pi.prompt("And after a restart.");

  expect(summaryCalls(pi).at(-1)?.text).toContain("total_0_100 =");
  expect(pi.provider.lastRequest().text).toContain("Finish the ledger.");
  expect(leaks(pi)).toEqual([]);
  expect(pi.errors).toEqual([]);
});

it("tells a later local model what a remote summary lacks, and reads that at its next compaction", async () => {
  await using pi = await start("messages/200k");
  const first = runOf(await pi.compact());
  await work(pi, 101);
  const second = await pi.compact();
  expect(first.withheld).toEqual(["local-only"]);
  expect(runOf(second).nodes).toMatchObject([{ kind: "update", children: [first.nodes[0]?.id] }]);
  expect(second.summary.match(/kept text from this summary's writer, in #19\./g)).toHaveLength(1);

  await pi.setModel("ollama/200k");
  await work(pi, 102);
  expect(pi.provider.lastRequest().text).toMatch(/Project Orchid.*kept text from this summary's writer, in #19\./s);
  const third = await pi.compact();

  expect(third.summary).toContain("flower");
  expect(third.summary).not.toContain("kept text from");
  expect(leaks(pi)).toEqual([]);
});

it("filters for a remote summariser in a local session, its instructions too", async () => {
  await using pi = await start("ollama/200k", { model: "chat/128k" });
  const result = await pi.compact(`Mention ${PRIVATE}.`);
  await pi.prompt("Go on.");

  expect(summaryCalls(pi)).toMatchObject([{ provider: "chat", model: "128k" }]);
  expect(runOf(result)).toMatchObject({ method: "model", withheld: ["local-only"] });
  expect(pi.provider.lastRequest().text).toContain("Project Orchid");
  expect(leaks(pi)).toEqual([]);
});

it("lets that summariser build on its own points, until more of what it read is restricted", async () => {
  await using pi = await start("ollama/200k", { model: "chat/128k" });
  const first = runOf(await pi.compact());
  await work(pi, 101);
  expect(runOf(await pi.compact()).nodes).toMatchObject([{ kind: "update", children: [first.nodes[0]?.id] }]);
  expect(summaryCalls(pi).at(-1)?.text).toContain("Finish the ledger.");
  expect(summaryCalls(pi).at(-1)?.text).not.toContain("total_0_100 =");

  const privacy = { paths: { "src/module0.ts": "local-only" } };
  writeFiles(pi.agentDir, { "plimsoll.json": { compaction: { model: "chat/128k" }, privacy } });
  await work(pi, 102);
  expect(runOf(await pi.compact()).nodes).toMatchObject([{ kind: "segment", children: [] }]);
  expect(summaryCalls(pi).at(-1)?.text).not.toContain("total_0_100");
  expect(leaks(pi)).toEqual([]);
});

it("gives a local summariser no more than the session's remote model may read", async () => {
  await using pi = await start("messages/200k", { model: "ollama/128k" });
  await pi.compact();
  await pi.prompt("Go on.");

  expect(summaryCalls(pi)).toMatchObject([{ provider: "ollama" }]);
  expect(pi.provider.lastRequest().text).toContain("Finish the ledger.");
  expect(leaks(pi)).toEqual([]);
});

it("sends no more segments once the settings forbid them", async () => {
  const compaction = { model: "chat/32k", maxConcurrentSegments: 1 };
  await using pi = await resume({ messages: turns(40), model: "ollama/200k", config: { compaction } });
  pi.provider.script(() => {
    writeFiles(pi.agentDir, { "plimsoll.json": { compaction, privacy: { remoteProviders: { chat: [] } } } });
    return SUMMARY;
  });

  expect(runOf(await pi.compact())).toMatchObject({ calls: 1, failure: expect.stringContaining("privacy") });
  expect(pi.provider.requests.filter(isSummaryCall)).toHaveLength(1);
});
