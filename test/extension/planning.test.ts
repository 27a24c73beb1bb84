import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { type Pi, startPi } from "../support/pi.ts";
import { continues, EXTENSION, isFolded, play, startManagedPi } from "../support/played-work.ts";
import type { RecordedRequest } from "../support/provider.ts";
import { textOf } from "../support/provider-dialect.ts";
import { fileWith, scratchFolder } from "../support/session-files.ts";
import { type Move, workOf } from "../support/work.ts";

const WORK = workOf({ seed: 1, steps: 50, chat: 0.15 });
const ask = (user: string): Move[] => [{ user }, { text: "Yes.", calls: [] }];
const foldOf = (request: RecordedRequest) =>
  request.messages
    .filter((message) => textOf(message).includes("<folded-history>"))
    .map((message) => textOf(message))
    .join();
const errorsOf = (pi: Pi) => [
  ...pi.errors,
  ...pi.notices.filter(({ level }) => level !== "info").map(({ message }) => message),
];
const extensionWith = (body: string) =>
  fileWith(`export default (pi) => { ${body} };`, join(scratchFolder(), "other.mjs"));

async function foldedPi(options: Parameters<typeof startManagedPi>[0] = {}) {
  const pi = await startManagedPi({ model: "messages/32k", ...options });
  await play(pi, WORK);
  expect(isFolded(pi.provider.lastRequest())).toBe(true);
  return pi;
}

describe.each(["messages", "responses", "chat"])("on the %s API", (provider) => {
  it("works through a long turn of signed thinking in a 32k window", async () => {
    await using pi = await startManagedPi({ model: `${provider}/32k`, args: ["--thinking", "low"] });
    const moves = workOf({ seed: 1, steps: 60, floods: 0.04 });
    const requests = await play(pi, moves, { thinking: true });
    expect([requests.length, errorsOf(pi)]).toEqual([60, []]);
    expect(new Set(requests.map(foldOf)).size).toBeGreaterThan(2);

    // A provider binds thinking to all that came before it, so each block must only ever follow the same text.
    const boundTo = new Map<string, string>();
    for (const [index, request] of requests.entries()) {
      const previous = requests[index - 1];
      if (previous && foldOf(previous) === foldOf(request)) expect(continues(request, previous)).toBe(true);
      expect(
        request.messages.some(
          (message) => message.role === "user" && textOf(message) === (moves[0] as { user: string }).user,
        ),
      ).toBe(true);
      expect(request.maxOutputTokens).toBeGreaterThanOrEqual(4096);
      for (const [at, { role, blocks }] of request.messages.entries()) {
        const thought = blocks.find((block) => block.type === "thinking");
        if (role === "assistant" && provider !== "chat") expect(thought?.signature).toBeDefined();
        if (!thought?.signature) continue;
        const prefix = JSON.stringify(request.messages.slice(0, at));
        expect(prefix === (boundTo.get(thought.signature) ?? prefix)).toBe(true);
        boundTo.set(thought.signature, prefix);
      }
    }
    expect((await pi.entries()).filter(({ type }) => type === "compaction" || type === "custom")).toEqual([]);
  });
});

it("drops earlier thinking with the item ids that were paired with it", async () => {
  await using pi = await startManagedPi({ model: "responses/200k", args: ["--thinking", "low"] });
  const look = { text: "", calls: [{ name: "bash", arguments: { command: "echo hello" }, result: "" }] };
  await play(pi, [{ user: "Look." }, look, { text: "Seen.", calls: [] }], { thinking: true });
  expect(pi.provider.lastRequest().raw.toString()).toMatch(/"fc_/);
  await pi.command("/context fold");
  const [request] = await play(pi, ask("And now?"));
  expect(request?.body.input.filter(({ type }: { type: string }) => type === "function_call")).toHaveLength(1);
  expect(request?.raw.toString()).not.toMatch(/"fc_|"reasoning","/);
});

it("sends a short session exactly as Pi does", async () => {
  const moves = workOf({ seed: 1, steps: 6, chat: 0.3 }).map((move) =>
    "calls" in move
      ? {
          ...move,
          calls: move.calls
            .filter(({ name }) => name !== "bash")
            .slice(0, 1)
            .concat(move.calls.length > 0 ? [{ name: "bash", arguments: { command: "true" }, result: "" }] : []),
        }
      : move,
  );
  const sent = async (extensions: string[]) => {
    await using pi = await startManagedPi({ extensions });
    const requests = await play(pi, moves);
    return requests.map(({ tools, text }) => JSON.stringify([tools, text]).replaceAll(pi.home, ""));
  };
  expect(await sent([EXTENSION])).toEqual(await sent([]));
});

it("goes on with the same bytes after a crash, and in a fork", async () => {
  await using pi = await foldedPi({
    model: "messages/200k",
    plimsoll: { modelAwareness: { overrides: { "*": { contextWindow: 40_000 } } } },
  });
  writeFileSync(join(pi.agentDir, "plimsoll.json"), "{}");
  for (const move of [() => pi.restart({ crash: true }), () => pi.send({ type: "clone" })]) {
    const before = pi.provider.lastRequest();
    await move();
    const [after] = await play(pi, ask("Is that all?"));
    expect(after?.usage?.cacheRead).toBe(before.tokens);
  }
  expect(pi.status.get("plimsoll")).toMatch(/\d+k\/200k \d+% · (?:saved \d+%|folded)/);
  const folder = join(pi.agentDir, "plimsoll/data/plans");
  expect(readdirSync(folder).map((name) => /module|public API/.test(readFileSync(join(folder, name), "utf8")))).toEqual(
    [false, false],
  );
});

it("returns to a branch's own fold when the user moves back to it", async () => {
  await using pi = await foldedPi();
  const before = pi.provider.lastRequest();
  const entries = await pi.entries();
  await pi.goTo(entries.filter((entry) => entry.type === "message" && entry.message.role === "user")[1]?.id ?? "");
  const [elsewhere] = await play(pi, ask("Try another way."));
  await pi.goTo(entries.at(-1)?.id ?? "");
  const [back] = await play(pi, ask("Back again."));
  expect([isFolded(elsewhere as RecordedRequest), foldOf(back as RecordedRequest)]).toEqual([false, foldOf(before)]);
  expect(back?.text).not.toContain("Try another way.");
});

it("fits a switch from 200k to 32k, and leaves room for the reply", async () => {
  await using pi = await startManagedPi({ plimsoll: { context: { minFoldTokens: 1_000_000 } } });
  await play(pi, workOf({ seed: 1, steps: 60, chat: 0.15, floods: 0.05 }));
  expect(pi.provider.lastRequest().tokens).toBeGreaterThan(40_000);
  await pi.setModel("chat/32k");
  const [request] = await play(pi, ask("Sum it up."));
  expect([errorsOf(pi), request?.model, request?.maxOutputTokens]).toEqual([[], "32k", 8192]);
  expect(request?.text).toContain("Never touch the public API.");
});

it("refuses a message that is larger than the window once, and carries on", async () => {
  await using pi = await startManagedPi({ model: "chat/32k" });
  await pi.prompt("the cart is wrong ".repeat(12_000));
  expect([pi.provider.requests.length, pi.notices.map(({ message }) => message)]).toEqual([
    0,
    [expect.stringContaining("Your message was not sent")],
  ]);
  const [request] = await play(pi, ask("Hello."));
  expect([request?.error, request?.text.includes("User (shortened)")]).toEqual([undefined, true]);
});

it("keeps what other extensions add, and never quotes what they hide", async () => {
  const other = extensionWith(`pi.on("context", ({ messages }) => ({ messages: [
    ...JSON.parse(JSON.stringify(messages).replaceAll("public API", "[hidden]")),
    { role: "user", content: "A reminder.", timestamp: 1 },
  ] }));`);
  await using pi = await foldedPi({ extensions: [other, EXTENSION] });
  expect(errorsOf(pi)).toEqual([]);
  for (const { text } of pi.provider.requests) {
    expect([
      text.includes("public API"),
      text.includes("Never touch the [hidden]."),
      text.endsWith("A reminder."),
    ]).toEqual([false, true, true]);
  }
});

it("keeps the cached prefix through a change of system prompt wherever Pi would", async () => {
  const other = extensionWith(`pi.on("before_agent_start", (event) => {
    if (event.prompt === "Change.") event.systemPromptOptions.sections.mood = "Be brief.";
  });`);
  const survives = async (pi: Pi) => {
    const before = pi.provider.lastRequest();
    const [after] = await play(pi, ask("Change."));
    expect(after?.text).toContain("Be brief.");
    return continues(after as RecordedRequest, before);
  };
  const providers = {
    late: {
      api: "openai-responses" as const,
      models: [{ id: "64k", contextWindow: 64_000, compat: { supportsMidConvoSystemMessages: true } }],
    },
  };
  await using stock = await startPi({ model: "late/64k", providers, extensions: [other] });
  await play(stock, ask("Hello."));
  await using managed = await startManagedPi({ model: "late/64k", providers, extensions: [other, EXTENSION] });
  await play(
    managed,
    WORK.slice(
      0,
      WORK.findIndex((move, index) => index > 0 && "user" in move),
    ),
  );
  await managed.command("/context fold");
  await play(managed, ask("Hello."));
  expect([isFolded(managed.provider.lastRequest()), await survives(stock), await survives(managed)]).toEqual([
    true,
    true,
    true,
  ]);
});

it("plans without its folders when they cannot be written, and says so once", async () => {
  await using pi = await foldedPi({ agentFiles: { plimsoll: "a file where the folder should be" } });
  const notices = pi.notices.filter(({ message }) => message.includes("plan journal"));
  expect([pi.errors, notices.length]).toEqual([[], 1]);
});

it("reuses a model's calibration in a new session", async () => {
  await using pi = await foldedPi();
  await pi.send({ type: "new_session" });
  await play(pi, ask("Hello."));
  const folder = join(pi.agentDir, "plimsoll/data/plans");
  const firstCalls = readdirSync(folder)
    .sort()
    .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8").split("\n")[1] ?? ""));
  expect(firstCalls.map((call) => call.calibrationSamples)).toEqual([0, 50]);
  expect(Math.abs(firstCalls[1].estimatedTokens / firstCalls[1].reportedTokens - 1)).toBeLessThan(0.05);
});
