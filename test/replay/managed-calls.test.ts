import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_SETTINGS } from "@plimsoll/core/config/schema";
import { promptTokens } from "@plimsoll/core/history/message";
import { replay } from "@plimsoll/core/replay/replay";
import { journalPath, readJournal } from "@plimsoll/engine/plans/journal-file";
import { recordedCalls, replayBranch } from "@plimsoll/inspector/replay/branch-replay";
import { contextView } from "@plimsoll/inspector/session/context-view";
import { costView } from "@plimsoll/inspector/session/cost-view";
import { itemView } from "@plimsoll/inspector/session/item-view";
import { OpenSession } from "@plimsoll/inspector/session/open-session";
import { analysisOf, type SessionAnalysis } from "@plimsoll/inspector/session/session-analysis";
import { loadCatalogue } from "@plimsoll/pi/catalogue/catalogue";
import { describe, expect, it } from "vitest";
import { KEY, MARKED, startPlanted, workLocally } from "../privacy/planted.ts";
import type { Pi } from "../support/pi.ts";
import { isFolded, play, startManagedPi } from "../support/played-work.ts";
import type { RecordedRequest } from "../support/provider.ts";
import { textOf } from "../support/provider-dialect.ts";
import { workOf } from "../support/work.ts";

const WORK = workOf({ seed: 1, steps: 60, chat: 0.15 });

async function open(pi: Pi, path?: string) {
  const session = new OpenSession(path ?? (await pi.sessionFile()));
  return analysisOf(session, await loadCatalogue(pi.agentDir), pi.agentDir);
}

const journalOf = (pi: Pi, { session }: SessionAnalysis) => journalPath(pi.agentDir, session.read.header.id);
const sourcesOf = (analysis: SessionAnalysis) =>
  analysis.session.calls.map((_, at) => contextView(analysis, at + 1).call.plan?.source);

/** Takes the items' texts off the front of what the provider read. Only line feeds between items may be left over. */
function expectShownAsSent(analysis: SessionAnalysis, call: number, request: RecordedRequest) {
  const { items, call: point } = contextView(analysis, call);
  expect([point.plan?.source, point.tokens]).toEqual(["journal", request.tokens]);
  expect(items.reduce((sum, { tokens }) => sum + tokens, 0)).toBe(request.tokens);
  const partsOf = (key: string) => itemView(analysis, call, key).filter((part) => part.type === "text");
  const [prompt, ...conversation] = items.filter(({ key }) => key !== ":unexplained");

  const tools = partsOf(prompt.key).filter(({ heading }) => heading?.startsWith("Tool: "));
  expect(tools.map(({ heading }) => heading.slice(6))).toEqual(request.tools.map(({ name }) => name));
  const sections = partsOf(prompt.key).slice(0, -tools.length);
  expect(sections.map(({ text }) => text).join("\n\n")).toBe(textOf(request.messages[0]));

  const shown = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
  const sent = request.messages
    .slice(1)
    .flatMap(({ blocks }) => blocks)
    .flatMap((block) => (block.type === "toolCall" ? Object.values(block.arguments).map(shown) : block.text))
    // Pi's own words for an empty result, which it adds after our hook.
    .filter((text) => text !== "(no tool output)")
    .join("\n");
  let at = 0;
  for (const { text } of conversation.flatMap(({ key }) => partsOf(key))) {
    while (sent[at] === "\n" && !sent.startsWith(text, at)) at++;
    expect(sent.slice(at, at + text.length)).toBe(text);
    at += text.length;
  }
  expect(sent.slice(at)).toBe("");
}

it("shows a filtered call as the provider read it, whatever the settings are now, and filters a replay", async () => {
  await using pi = await startPlanted();
  await pi.prompt(`Use ${KEY}.`);
  await workLocally(pi);
  await pi.setModel("messages/200k");
  await pi.command("/context privacy release #8");
  await pi.command("/context fold");
  await pi.prompt("And on.");
  const analysis = await open(pi);
  const branch = analysis.session.tree.branchThrough();
  const replayed = (model: string) =>
    JSON.stringify([...replayBranch(analysis, branch, DEFAULT_SETTINGS, { model }, pi.agentDir)].at(-1).parts());
  for (const word of [KEY, MARKED]) {
    expect(replayed("chat/200k")).not.toContain(word);
    expect(replayed("ollama/200k")).toContain(word);
  }
  writeFileSync(join(pi.agentDir, "plimsoll.json"), '{ "privacy": { "enabled": false } }');
  for (const call of [1, 5]) expectShownAsSent(analysis, call, pi.provider.requests[call - 1]);
});

describe.each(["messages", "responses", "chat"])("on the %s API", (provider) => {
  it("shows each managed call as the provider read it, and replays to the same plans", async () => {
    await using pi = await startManagedPi({ model: `${provider}/32k`, args: ["--thinking", "low"] });
    const requests = await play(pi, WORK, { thinking: provider === "messages" });
    const analysis = await open(pi);
    for (const [at, request] of requests.entries()) expectShownAsSent(analysis, at + 1, request);

    const first = contextView(analysis, requests.findIndex(isFolded) + 1);
    expect(first.call.marks).toContain("fold");
    expect(first.call.plan.foldedBecause).toMatch(/\w/);
    expect(first.leftOut.length).toBeGreaterThan(0);
    expect(contextView(analysis, 1).call.plan.calibration).toEqual({ origin: "cold", samples: 0 });
    expect(new Set(costView(analysis).misses.map(({ cause }) => cause))).toEqual(new Set(["fold"]));

    const { session, catalogue } = analysis;
    const replayed = replay(recordedCalls(session, session.tree.branchThrough()), {
      workingDirectory: pi.cwd,
      settings: DEFAULT_SETTINGS,
      recordedModel: (key) => catalogue.find(key),
      countRequest: (_, __, reply) => promptTokens(reply.usage),
      cacheExpires: true,
    });
    const live = readJournal(journalOf(pi, analysis)).filter((record) => record.type === "call");
    expect([...replayed].map(({ plan }) => [plan.layout.id, plan.cause, plan.estimatedTokens, plan.budget])).toEqual(
      live.map(({ layout, cause, estimatedTokens, budget }) => [layout, cause, estimatedTokens, budget]),
    );
  });
});

it("stays exact through later edits and forks, and says when it no longer is", async () => {
  await using pi = await startManagedPi({ model: "messages/32k" });
  const requests = await play(pi, WORK);
  const path = await pi.sessionFile();
  await pi.stop();
  const original = readFileSync(path, "utf8");
  const before = await open(pi, path);
  const { nodes } = before.session.tree;
  const expectLastExact = (analysis: SessionAnalysis) => expectShownAsSent(analysis, requests.length, requests.at(-1));

  const edit = { type: "context_edit", targetId: nodes.find(({ role }) => role === "user").id, replacement: null };
  appendFileSync(
    path,
    `${JSON.stringify({ ...edit, id: "edit", parentId: nodes.at(-1).id, timestamp: new Date() })}\n`,
  );
  expectLastExact(await open(pi, path));

  // A fork of a fork, neither of them opened with the extension, whose first ancestor is then deleted.
  const forkOf = (parentSession: string, id: string) => {
    const fork = join(pi.home, `${id}.jsonl`);
    writeFileSync(
      fork,
      original.replace(/.*/, (header) => JSON.stringify({ ...JSON.parse(header), id, parentSession })),
    );
    return fork;
  };
  const fork = forkOf(forkOf(path, "child"), "grandchild");
  expectLastExact(await open(pi, fork));
  rmSync(path);
  const held = await open(pi, fork);
  expectLastExact(held);

  writeFileSync(path, original.replace("Never touch the public API", "Always touch the public API"));
  const changed = await open(pi, path);
  expect(new Set(sourcesOf(changed))).toEqual(new Set(["reconstructed", undefined]));
  for (const call of [1, requests.length]) expect(contextView(changed, call).notices[0]).toContain("reconstructed");

  rmSync(journalOf(pi, before));
  expect(new Set(sourcesOf(analysisOf(held.session, held.catalogue, pi.agentDir)))).toEqual(new Set([undefined]));
});
