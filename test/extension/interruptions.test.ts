// What users and other extensions do to a turn, in sessions that are already folded.
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import type { Pi } from "../support/pi.ts";
import { continues, EXTENSION, isFolded, play, startManagedPi } from "../support/played-work.ts";
import { fileWith, scratchFolder } from "../support/session-files.ts";
import { workOf } from "../support/work.ts";

const FIRST_WORDS = "Never touch the public API.";
const echo = { calls: [{ name: "bash", arguments: { command: "echo hello" } }] };
const warningsOf = (pi: Pi) => pi.notices.filter(({ level }) => level !== "info").map(({ message }) => message);

async function foldedPi(options: Parameters<typeof startManagedPi>[0] = {}) {
  const pi = await startManagedPi(options);
  await play(pi, workOf({ seed: 1, steps: 8, chat: 0.2 }));
  await pi.command("/context fold");
  await pi.prompt("Go on.");
  expect(isFolded(pi.provider.lastRequest())).toBe(true);
  return pi;
}

/** The places at which a request, from the one at `from` on, did not extend the one before it. */
const breaksFrom = ({ provider: { requests } }: Pi, from: number) =>
  requests.flatMap((request, at) => (at >= from && !continues(request, requests[at - 1] ?? request) ? at - from : []));

it("keeps the cache through steering, a follow-up, an abort, a retry, a shell command and a custom message", async () => {
  const other = fileWith(
    `export default (pi) => pi.on("before_agent_start", () => ({ message: { customType: "mode", content: "Plan mode is on.", display: false } }));`,
    join(scratchFolder(), "other.mjs"),
  );
  await using pi = await foldedPi({
    model: "chat/200k",
    extensions: [other, EXTENSION],
    settings: { retry: { enabled: true, baseDelayMs: 1 } },
  });
  const from = pi.provider.requests.length;
  pi.provider.script(
    async () => {
      await pi.send({ type: "steer", message: "Use tabs." });
      await pi.send({ type: "follow_up", message: "Then stop." });
      return echo;
    },
    { error: "overloaded", status: 503 },
    echo,
  );
  await pi.prompt("Tidy up.");
  pi.provider.script({ stall: true });
  const stalled = pi.provider.nextRequest();
  const turn = pi.prompt("Wait for it.");
  await stalled;
  await pi.send({ type: "abort" });
  await turn;
  await pi.send({ type: "bash", command: "echo from-the-user" });
  await pi.restart();
  await pi.prompt("What now?");
  expect([breaksFrom(pi, from), warningsOf(pi)]).toEqual([[], []]);

  await pi.command("/context fold");
  await pi.prompt("And now?");
  for (const words of [FIRST_WORDS, "Use tabs.", "Then stop.", "Wait for it.", "from-the-user", "Plan mode is on."])
    expect(pi.provider.lastRequest().text).toContain(words);
});

it("recovers when the provider refuses a request as too long", async () => {
  await using pi = await foldedPi({ plimsoll: { compaction: { model: "none" } } });
  await play(pi, workOf({ seed: 2, steps: 6, floods: 0.7 }));
  pi.provider.script(echo, { error: "prompt is too long: 210000 tokens > 200000 maximum" });
  const from = pi.provider.requests.length;
  await pi.prompt("Once more.");
  const refused = pi.provider.requests[from + 1];
  const retried = pi.provider.lastRequest();
  expect([retried.error, retried.tokens < (refused?.tokens ?? 0), warningsOf(pi)]).toEqual([undefined, true, []]);
  for (const words of [FIRST_WORDS, "Once more.", "hello"]) expect(retried.text).toContain(words);
});

it("sends a branch's summary whole on a call that folds", async () => {
  await using pi = await foldedPi({ model: "messages/32k" });
  const users = (await pi.entries()).filter((entry) => entry.type === "message" && entry.message.role === "user");
  const summary = Array.from({ length: 400 }, (_, index) => `Finding ${index} stands.`).join("\n");
  pi.provider.script(summary);
  await pi.goTo(users.at(-1)?.id ?? "", { summarize: true });
  await pi.command("/context fold");
  await pi.prompt("Try another way.");
  expect([pi.provider.lastRequest().text.includes(summary), pi.errors, warningsOf(pi)]).toEqual([true, [], []]);
});

it.each([
  ["with no session file", ["--no-session"], true],
  ["with an allow list of tools", ["--tools", "read,edit,bash"], false],
])("folds %s", async (_, args, canRecall) => {
  await using pi = await foldedPi({ args });
  const from = pi.provider.requests.length;
  await pi.prompt(`A fence ${"`".repeat(1000)} and half a pair \ud83d.`);
  const { text, tools } = pi.provider.lastRequest();
  expect([breaksFrom(pi, from), pi.errors, warningsOf(pi)]).toEqual([[], [], []]);
  expect([text.includes("context_recall"), tools.some(({ name }) => name === "context_recall")]).toEqual([
    canRecall,
    canRecall,
  ]);
});

it("works in a window of 8,000 tokens", async () => {
  const providers = { tiny: { api: "openai-completions" as const, models: [{ id: "8k", contextWindow: 8192 }] } };
  await using pi = await startManagedPi({ model: "tiny/8k", providers });
  const requests = await play(pi, workOf({ seed: 1, steps: 25, chat: 0.15, floods: 0.05 }));
  expect([requests.length, pi.errors, warningsOf(pi)]).toEqual([25, [], []]);
  for (const { text, maxOutputTokens } of requests) {
    expect([text.includes(FIRST_WORDS), (maxOutputTokens ?? 0) >= 2048]).toEqual([true, true]);
  }
});

it("lets a router take a large message to a larger model, and recovers when it turns to a smaller one", async () => {
  const router = fileWith(
    `const windows = ["32k", "200k"];
    export default (pi) => pi.registerVirtualModel({ provider: "router", id: "auto", name: "Auto",
      route: (_, { modelRegistry }) => ({ model: modelRegistry.find("chat", windows.shift() ?? "32k"), thinkingLevel: "off" }) });`,
    join(scratchFolder(), "router.mjs"),
  );
  const plimsoll = { compaction: { model: "none" } };
  await using pi = await startManagedPi({ model: "router/auto", extensions: [router, EXTENSION], plimsoll });
  const paste = "the cart is wrong ".repeat(12_000);
  await pi.prompt(FIRST_WORDS);
  await pi.prompt(paste);
  expect([pi.provider.lastRequest().text.includes(paste), warningsOf(pi)]).toEqual([true, []]);
  await pi.prompt("Sum it up.");
  const { model, error, text } = pi.provider.lastRequest();
  expect([model, error, text.includes(FIRST_WORDS)]).toEqual(["32k", undefined, true]);
});

it("folds afresh when its journal is damaged", async () => {
  await using pi = await foldedPi();
  const folder = join(pi.agentDir, "plimsoll/data/plans");
  const path = join(folder, readdirSync(folder)[0] ?? "");
  writeFileSync(
    path,
    readFileSync(path, "utf8").replaceAll('"tailFrom":', '"tailFrom":-').replaceAll('"budget"', '"bud"'),
  );
  appendFileSync(path, '\nnull\n{"type":"call"}\n{"type":"fo');
  await pi.restart();
  await pi.prompt("Still there?");
  expect([pi.provider.lastRequest().text.includes(FIRST_WORDS), pi.errors, warningsOf(pi)]).toEqual([true, [], []]);
});
