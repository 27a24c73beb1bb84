import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import type { Pi } from "../support/pi.ts";
import { callTool, DIST } from "../support/plimsoll-pi.ts";
import {
  APIS,
  call,
  DERIVED,
  expectNoLeak,
  expectNoWordsInRecords,
  FILED,
  IN_PROMPT,
  KEY,
  MARKED,
  marked,
  PLANTED,
  placeholdersIn,
  remoteRequests,
  startPlanted,
  workLocally,
} from "./planted.ts";

const [PLIMSOLL, MEDDLER] = [join(DIST, "extension.js"), join(import.meta.dirname, "../support/meddling-extension.ts")];
const meddling = (how: object, extensions = [MEDDLER, PLIMSOLL]) => ({
  extensions,
  env: { MEDDLE: JSON.stringify(how) },
});
const SMALL_TAIL = { settings: { compaction: { keepRecentTokens: 1 } } };
const lastText = (pi: Pi) => pi.provider.lastRequest().raw.toString();

describe.each(APIS)("to a remote provider on the %s API", (api) => {
  test("turns, folds, recall and our summaries hold nothing planted, and the local model gets it all back", async () => {
    await using pi = await startPlanted(SMALL_TAIL);
    await workLocally(pi);
    for (const word of PLANTED) expect(lastText(pi)).toContain(word);

    await pi.setModel(`${api}/200k`);
    pi.provider.script(call("read", { path: ".env" }), call("bash", { command: "grep -r the ." }), "A remote answer.");
    await pi.prompt(`Is ${MARKED} ready?`);
    const placeholders = placeholdersIn(lastText(pi));
    expect(placeholders).toHaveLength(2);
    expect(lastText(pi)).toContain("PORT=8080");

    await pi.restart();
    await pi.prompt("Again.");
    expect(placeholdersIn(lastText(pi))).toEqual(placeholders);
    expect(lastText(pi)).toContain("A remote answer.");
    expect(pi.provider.lastRequest().usage?.cacheRead).toBeGreaterThan(0);

    await pi.command("/context fold");
    await pi.prompt("Fold now.");
    expect(await callTool(pi, "context_recall", { handle: "#3" })).toContain("withheld");
    await callTool(pi, "context_recall", { query: "merger codename paraphrase GITHUB_TOKEN" });
    const before = remoteRequests(pi).length;
    await pi.compact();
    expect(remoteRequests(pi).length).toBeGreaterThan(before);
    await pi.prompt("After the summary.");

    await pi.setModel("ollama/200k");
    await pi.prompt("Back home.");
    expect(lastText(pi)).toContain(MARKED);
    expect(await callTool(pi, "context_recall", { handle: "#3" })).toContain(FILED);
    await pi.setModel(`${api}/200k`);
    await pi.prompt("And away.");
    expectNoLeak(pi);
    expectNoWordsInRecords(pi);
  });

  test("an observed session is filtered, and so are Pi's own compaction and branch summary", async () => {
    await using pi = await startPlanted(SMALL_TAIL, { context: { mode: "observer" } });
    await pi.prompt("Hello.");
    const start = (await pi.entries()).at(-1)?.id ?? "";
    await workLocally(pi);
    await pi.prompt("More.");
    pi.provider.script(`Summary: ${DERIVED}`, `Summary: ${DERIVED}`);
    await pi.compact();
    await workLocally(pi);
    await pi.setModel(`${api}/200k`);
    await pi.prompt("Go on.");
    pi.provider.script("A remote summary.", "A remote summary.");
    await pi.compact();
    await pi.prompt("After it.");
    expect(lastText(pi)).toContain("A remote summary.");

    await pi.goTo(start, { summarize: true });
    expect(lastText(pi)).toContain("The codename is [withheld");
    await pi.prompt("On the other branch.");
    expectNoLeak(pi);
  });

  test("what other extensions add, before or after ours, is filtered", async () => {
    for (const extensions of [
      [MEDDLER, PLIMSOLL],
      [PLIMSOLL, MEDDLER],
    ]) {
      const adds = `Added: ${KEY} ${marked("feathered")} ${MARKED}`;
      await using pi = await startPlanted({ model: `${api}/200k`, ...meddling({ adds }, extensions) });
      await pi.prompt(marked(MARKED));
      expect(lastText(pi)).toContain("Added: REDACTED_SECRET_");
      expectNoLeak(pi);
    }
  });

  test("when planning fails, Pi's own context is filtered", async () => {
    await using pi = await startPlanted(meddling({ replacesAll: true }));
    await workLocally(pi);
    await pi.setModel(`${api}/200k`);
    await pi.prompt("Go on.");
    expect(JSON.stringify(pi.notices)).toContain("Planning failed");
    expect(lastText(pi)).toContain("Go on.");
    expectNoLeak(pi);
  });

  test("a request that was planned as local and goes elsewhere is aborted", async () => {
    await using pi = await startPlanted({ model: `${api}/200k`, ...meddling({ switchesTo: ["ollama", "200k"] }) });
    await pi.prompt(marked(MARKED));
    expect(pi.provider.requests).toEqual([]);
    expect(pi.notices.at(-1)?.message).toContain("the model or the settings changed");
  });
});

test.each(["responses", "messages"])(
  "signed thinking stays until its prefix changes, then goes whole (%s)",
  async (api) => {
    await using pi = await startPlanted({ model: `${api}/200k`, args: ["--thinking", "low"] });
    pi.provider.script({ thinking: "Pondering.", ...call("read", { path: ".env" }) }, "Read.");
    await pi.prompt("Anna asks what is in .env.");
    await pi.restart();
    await pi.prompt("Again.");
    expect(lastText(pi)).toContain("Pondering.");
    await pi.prompt(`Keep ${marked("Anna")} out of it.`);
    expect(lastText(pi)).toContain("PORT=8080");
    expect(lastText(pi)).not.toMatch(/Anna|Pondering|"signature"|"fc_/);
    expectNoLeak(pi);
  },
);

test("a router is remote, even under a local provider's name", async () => {
  await using pi = await startPlanted(meddling({ routesTo: ["chat", "200k"] }));
  await workLocally(pi);
  await pi.setModel("ollama/auto");
  await pi.prompt("Go on.");
  expect(remoteRequests(pi)).toHaveLength(1);
  expectNoLeak(pi);
});

test("a branch summary that the local model wrote keeps the level of the branch that was left", async () => {
  await using pi = await startPlanted({ files: { "AGENTS.md": "Be brief." } });
  await pi.prompt("Hello.");
  const start = (await pi.entries()).at(-1)?.id ?? "";
  await workLocally(pi);
  pi.provider.script(`We found ${DERIVED}.`);
  await pi.goTo(start, { summarize: true });
  await pi.setModel("chat/200k");
  await pi.prompt(`Is ${MARKED} ready?`);
  expect(lastText(pi)).toContain("withheld");
  expectNoLeak(pi);
});

test("a remote summariser for a local session is sent only what it may receive", async () => {
  await using pi = await startPlanted(SMALL_TAIL, { compaction: { model: "messages/200k" } });
  await workLocally(pi);
  await pi.prompt("More.");
  await pi.compact(`Keep ${KEY}`);
  expect(remoteRequests(pi).length).toBeGreaterThan(0);
  expectNoLeak(pi);
});

test("the full output of a cut result is filtered too", async () => {
  await using pi = await startPlanted({ model: "chat/200k" });
  await callTool(pi, "bash", { command: "cat .env; seq 5000; cat .env" });
  await pi.command("/context fold");
  const found = await callTool(pi, "context_artifact_search", { artifactId: "#3", query: "GITHUB_TOKEN" });
  expect(found.match(/GITHUB_TOKEN=REDACTED/g)).toHaveLength(2);
  expectNoLeak(pi);
});

test("a reply stays withheld until it is released, and a release outlasts a restart", async () => {
  await using pi = await startPlanted();
  await workLocally(pi);
  await pi.setModel("chat/200k");
  const report = await pi.command("/context privacy");
  expect(report).toContain("chat/200k is remote: it is not listed in privacy.localProviders.");
  expect(report).toMatch(/local-only, written from restricted text +#2 #4 #5 #6/);
  expect(await pi.command("/context privacy release #1")).toContain("#1 is not a reply");
  await pi.command("/context privacy release #6");
  await pi.restart();
  await pi.prompt("Go on.");
  expect(lastText(pi)).toContain(`Here is ${DERIVED}.`);
  expect(lastText(pi)).not.toContain("cat .env");
  await pi.command("/context privacy release all");
  await pi.prompt("Go on.");
  expect(lastText(pi)).toContain("cat .env");
  for (const word of [KEY, MARKED, FILED, IN_PROMPT]) expect(lastText(pi)).not.toContain(word);
});

test("cache warming repeats the filtered request, and stops once the settings forbid it", async () => {
  const model = {
    id: "warm",
    reasoning: false,
    contextWindow: 200_000,
    promptCache: { short: 11 },
    cost: { input: 900, output: 1, cacheRead: 1, cacheWrite: 1000 },
  };
  await using pi = await startPlanted({
    model: "warmed/warm",
    providers: { warmed: { api: "anthropic-messages", models: [model] } },
    settings: { cacheWarming: "idle" },
  });
  await pi.prompt(`${KEY} ${marked(MARKED)} ${marked("the roadmap", "internal")}`);
  expect((await pi.provider.nextRequest()).text).toContain("the roadmap");
  writeFileSync(join(pi.agentDir, "plimsoll.json"), JSON.stringify({ privacy: { remoteDefaultAllowed: ["normal"] } }));
  const count = pi.provider.requests.length;
  await sleep(2500);
  expect(pi.provider.requests).toHaveLength(count);
  expectNoLeak(pi);
});
