import { expect, it } from "vitest";
import { modelOf, planning } from "../../../../test/support/planning.ts";
import { historyOf, workOf } from "../../../../test/support/work.ts";
import { textOf } from "../history/message.ts";
import { quote } from "../history/quote.ts";
import { COLD_CALIBRATION, tokensOf } from "../tokens/calibration.ts";
import { addMeasures, sumOfKinds } from "../tokens/measure.ts";
import { withAddition } from "./layout.ts";
import { manifestOf } from "./manifest.ts";
import { requestMeasure } from "./request.ts";

const squeezed = (texts: string[]) => texts.join("").replaceAll("\n", "");

it.each([1, 2, 3])("lists all that is sent, and each message once as sent or left out (seed %i)", (seed) => {
  const session = planning(modelOf(32_000));
  const calls = session.play(historyOf(workOf({ seed, steps: 70, chat: 0.15, floods: 0.03 })));
  const branch = session.planner.branch();
  expect(calls.filter(({ plan }) => plan.cause).length).toBeGreaterThan(1);

  for (const { plan, request } of calls) {
    const { sent, leftOut } = manifestOf(branch, plan.layout, "mock/model", plan.length);
    expect(squeezed(sent.map(({ message }) => textOf(message)))).toBe(squeezed(request.map(textOf)));
    const keys = [...sent, ...leftOut].map(({ key }) => key);
    expect(new Set(keys).size).toBe(keys.length);
    expect(branch.messages.slice(0, plan.length).filter(({ id }) => !keys.includes(id))).toEqual([]);
    for (const { handle, entryId } of leftOut) expect(branch.at(Number(handle?.slice(1)) - 1).id).toBe(entryId);

    const listed = tokensOf(sent.map(({ measures }) => sumOfKinds(measures)).reduce(addMeasures), COLD_CALIBRATION);
    const whole = tokensOf(requestMeasure(branch, plan.layout, "mock/model", plan.length), COLD_CALIBRATION);
    expect(listed / whole).toBeCloseTo(1, 1);
  }
  const last = manifestOf(branch, session.plan().plan.layout, "mock/model");
  expect(last.sent.find(({ key }) => key === "m1")).toMatchObject({
    handle: "#1",
    section: "userWords",
    status: "kept",
  });
});

it("holds the user's words once, however many folds list them", () => {
  const session = planning(modelOf(32_000));
  const folds = session.play(historyOf(workOf({ seed: 1, steps: 150, chat: 0.15 }))).filter(({ plan }) => plan.cause);
  const [earlier, later] = folds.slice(-2).map(({ plan }) => {
    const { sent } = manifestOf(session.planner.branch(), plan.layout, "mock/model", plan.length);
    return [sent.find(({ key }) => key === "m1"), plan.layout.fold?.before.find(({ at }) => at === 0)];
  });
  expect(later?.map((each, index) => each !== undefined && each === earlier?.[index])).toEqual([true, true]);
});

it("labels a frame in words, and a stored record by what it says", () => {
  const session = planning(modelOf(32_000));
  session.play(historyOf(workOf({ seed: 1, steps: 70, chat: 0.15 })));
  const branch = session.planner.branch();
  const words = quote({ id: "e1", field: "text", text: "Never touch legacy/", isStored: true });
  const record = { id: "p-1", eventId: "e1", state: "active", level: "normal" } as const;
  const sections = [{ kind: "pin" as const, rope: ["p-1@1 (pin):\n", words], record }];
  const layout = withAddition(branch, session.plan().plan.layout, { at: branch.length - 1, sections });
  expect(manifestOf(branch, layout, "mock/model").sent.map(({ label }) => label)).toEqual(
    expect.arrayContaining(["Start of folded history", "End of folded history", "Never touch legacy/"]),
  );
});
