import { expect, it } from "vitest";
import { modelOf, PROMPT } from "../../../../test/support/planning.ts";
import { historyOf, workOf } from "../../../../test/support/work.ts";
import { DEFAULT_SETTINGS } from "../config/schema.ts";
import type { Message } from "../history/message.ts";
import { NEW_METER } from "../tokens/meter.ts";
import { calibratedCount, type ReplayedCall, type ReplayOptions, replay } from "./replay.ts";

const STOCK_PROMPT = { ...PROMPT, toolsAdded: [{ name: "bash", description: "Runs a command.", parameters: {} }] };
const work = (steps: number) => historyOf(workOf({ seed: 1, steps, chat: 0.1 }));

function replayed(recorded: Message[], options: Partial<ReplayOptions> = {}) {
  function* recording() {
    const messages: Message[] = [];
    for (const message of recorded) {
      if (message.role === "assistant") {
        yield { history: { contract: "runtime-history-v1" as const, messages }, reply: message };
      }
      messages.push(message);
    }
  }
  const defaults = {
    workingDirectory: "/shop",
    settings: DEFAULT_SETTINGS,
    recordedModel: () => modelOf(200_000, { cacheLifetimeMs: 300_000 }),
    countRequest: calibratedCount(NEW_METER),
    cacheExpires: true,
  };
  return [...replay(recording(), { ...defaults, ...options })];
}

const total = (calls: ReplayedCall[], side: "stock" | "planned") =>
  calls.reduce((sum, call) => sum + call[side].weight, 0);
const toolsOf = (call: ReplayedCall) =>
  call.parts().flatMap(({ message }) => (message.role === "system" ? message.toolsAdded.map(({ name }) => name) : []));

it("bills a short session the same either way, at the cache's prices", () => {
  const counts = [1000, 1500, 2100];
  const calls = replayed([STOCK_PROMPT, ...work(3)], {
    countRequest: (_, __, reply) =>
      counts[
        work(3)
          .filter(({ role }) => role === "assistant")
          .findIndex(({ id }) => id === reply.id)
      ],
  });
  expect(calls.map(({ planned }) => planned.weight)).toEqual([1250, 100 + 625, 150 + 750]);
  expect(calls.map(({ stock }) => stock)).toEqual(calls.map(({ planned }) => planned));
  expect(calls[1].reply.usage).toMatchObject({ cacheRead: 1000, cacheWrite: 500, cost: { total: (725 * 3) / 1e6 } });
});

it.each([[[STOCK_PROMPT]], [[]]])(
  "offers the recall tools from the first fold, and saves on a long session",
  (prompt) => {
    const calls = replayed([...prompt, ...work(300)]);
    const first = calls.findIndex(({ plan }) => plan.cause);
    expect(first).toBeGreaterThan(0);
    expect(calls.map((call) => toolsOf(call).includes("context_recall"))).toEqual(calls.map((_, at) => at >= first));
    expect(calls[first].planned.cachedTokens).toBe(0);
    expect(calls[0].planned.tokens).toBeGreaterThan(1000);
    expect(total(calls, "planned")).toBeLessThan(0.7 * total(calls, "stock"));
  },
);

it("loses the cache in a recorded pause, unless told that it never expires", () => {
  const paused = work(6).map((message, at) => ({ ...message, time: message.time + (at > 4 ? 301_000 : 0) }));
  const cold = (calls: ReplayedCall[]) => calls.filter(({ stock }) => stock.cachedTokens === 0).length;
  expect([cold(replayed(paused)), cold(replayed(paused, { cacheExpires: false }))]).toEqual([2, 1]);
});

it("claims no saving in a small window while Pi has nothing to compact", () => {
  const calls = replayed(work(60), { model: modelOf(32_000) });
  const early = calls.slice(
    0,
    calls.findIndex(({ plan }) => plan.cause),
  );
  expect(early.at(-1)?.stock.tokens).toBeGreaterThan(18_000);
  expect(early.map(({ stock }) => stock)).toEqual(early.map(({ planned }) => planned));
});

it("keeps both sides inside the window of another model, and charges Pi alone for its summaries", () => {
  const calls = replayed(work(300), { model: modelOf(64_000, { key: "other/small" }) });
  expect(new Set(calls.map(({ reply }) => reply.model))).toEqual(new Set(["other/small"]));
  expect(
    calls.filter(({ plan, planned, stock }) => Math.max(planned.tokens, stock.tokens) > plan.budget.window),
  ).toEqual([]);
  const { stock } = calls.find(({ stock }, at) => stock.tokens < calls[at - 1]?.stock.tokens);
  expect(stock.weight).toBeGreaterThan(stock.tokens * 1.25);
});

it.each([
  { name: "drops a compaction that a full window forced", input: 190_000, restatesFold: false, folds: 0 },
  { name: "keeps one that was made with room to spare", input: 90_000, restatesFold: false, folds: 1 },
  { name: "keeps one of Plimsoll's own", input: 190_000, restatesFold: true, folds: 1 },
])("$name", ({ input, restatesFold, folds }) => {
  const messages = work(8).map((each) =>
    each.role === "assistant" ? { ...each, usage: { ...each.usage, input } } : each,
  );
  const content = [{ type: "text" as const, text: "The cart was read." }];
  const compaction = { role: "note", source: "compaction", id: "summary", time: 0, content, restatesFold } as const;
  const calls = replayed(messages.toSpliced(-1, 0, compaction));
  expect(calls.filter(({ plan }) => plan.cause === "compaction")).toHaveLength(folds);
});
