import { describe, expect, it } from "vitest";
import { extendsRequest, modelOf, type PlannedCall, planning } from "../../../../test/support/planning.ts";
import { historyOf, seeded, workOf } from "../../../../test/support/work.ts";
import { type Message, textOf, toolCallsOf } from "../history/message.ts";

const CASES = Array.from({ length: 18 }, (_, index) => {
  const { pick } = seeded(index);
  const work = {
    seed: index + 1,
    steps: 120,
    chat: pick([0, 0.05, 0.3]),
    floods: pick([0, 0.02, 0.08]),
    scripts: 0.02,
  };
  return { ...work, window: [16_000, 32_000, 200_000][index % 3] as number };
});

function isPaired(request: Message[]) {
  let open: string[] = [];
  for (const message of request) {
    if (message.role === "toolResult" ? open.shift() !== message.toolCallId : open.length > 0) return false;
    if (message.role === "assistant") open = toolCallsOf(message).map((call) => call.id);
  }
  return open.length === 0;
}

/** At the model's prices, with a cache that holds each whole request. */
function costsOf(sizes: { tokens: number; isExtension: boolean }[]) {
  let sum = 0;
  return sizes.map(({ tokens, isExtension }, index) => {
    const cached = isExtension ? (sizes[index - 1]?.tokens ?? 0) : 0;
    sum += 0.1 * cached + 1.25 * (tokens - cached);
    return sum;
  });
}

describe.each(CASES)("seed $seed, in a window of $window", (work) => {
  const history = historyOf(workOf(work));
  const session = planning(modelOf(work.window));
  const calls = session.play(history);
  const before = (call: PlannedCall) => history.slice(0, call.plan.length);
  const folds = calls.filter((call) => call.plan.cause);

  it("folds, and only grows between folds", () => {
    expect(folds.length).toBeGreaterThan(0);
    const breaks = calls.filter((call, index) => index > 0 && !extendsRequest(call, calls[index - 1] as PlannedCall));
    expect(breaks.filter((call) => !call.plan.cause)).toEqual([]);
  });

  it("keeps within the hard limit, with exchanges whole and the current request as it was written", () => {
    for (const call of calls) {
      expect(call.plan.estimatedTokens).toBeLessThanOrEqual(call.plan.budget.hard);
      expect(call.tokens).toBeLessThanOrEqual(call.plan.budget.hard + call.plan.budget.margin / 2);
      expect(isPaired(call.request)).toBe(true);
      expect(call.request.includes(before(call).findLast(({ role }) => role === "user") as Message)).toBe(true);
    }
  });

  it("keeps the user's words, the last answer, and each fresh result that fits", () => {
    for (const call of folds) {
      const earlier = before(call);
      const fresh = earlier.slice(earlier.findLastIndex(({ role }) => role !== "toolResult") + 1).map(textOf);
      const answer = earlier.findLast((message) => message.role === "assistant" && toolCallsOf(message).length === 0);
      const words = earlier.filter((message) => message.role === "user" || message === answer).map(textOf);
      const { text } = call;
      expect(
        [...words, ...(fresh.join("").length < work.window / 2 ? fresh : [])].filter((part) => !text.includes(part)),
      ).toEqual([]);
    }
  });

  it("estimates the first call after a fold within 5%", () => {
    for (const { plan, tokens } of folds.filter(({ plan }) => plan.calibration.samples >= 5)) {
      expect(Math.abs(plan.estimatedTokens / tokens - 1)).toBeLessThan(0.05);
    }
  });

  it("gives the same plans for the same input, and journals no word of it", () => {
    const again = planning(modelOf(work.window));
    again.play(structuredClone(history));
    expect(again.journal).toEqual(session.journal);
    expect(session.journal.join()).not.toMatch(/module|await|npm test|public API|adds up/);
  });

  it("goes on with the same bytes after a restart at any point", () => {
    const restarted = planning(modelOf(work.window));
    for (let from = 0; from < history.length; from += 17) {
      const last = restarted.calls.at(-1);
      restarted.restart();
      const [first] = restarted.play(history.slice(from, from + 17));
      if (!first || !last) continue;
      expect(first.plan.cause).not.toBe("historyChanged");
      expect(first.plan.cause !== undefined || extendsRequest(first, last)).toBe(true);
    }
  });
});

it.each(CASES.filter(({ window }) => window === 200_000))(
  "seed $seed costs at most 1.05 times the plain history, wherever it ends",
  (work) => {
    const history = historyOf(workOf(work));
    const calls = planning(modelOf(work.window)).play(history);
    const plain = planning(modelOf(10_000_000), { context: { minFoldTokens: 10_000_000 } }).play(history);
    const stock = costsOf(plain.map(({ tokens }) => ({ tokens, isExtension: true })));
    const ours = costsOf(calls.map(({ tokens, plan }) => ({ tokens, isExtension: !plan.cause })));
    expect(Math.max(...ours.map((cost, index) => cost / (stock[index] as number)))).toBeLessThanOrEqual(1.05);
    expect(ours.at(-1)).toBeLessThan(stock.at(-1) as number);
  },
);
