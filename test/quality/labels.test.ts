import { requestParts } from "@plimsoll/core/planner/request";
import { Scorer } from "@plimsoll/core/quality/call-score";
import { Hindsight } from "@plimsoll/core/quality/hindsight";
import { holds } from "@plimsoll/core/quality/word-index";
import { NO_BILL } from "@plimsoll/core/replay/simulated-cache";
import { COLD_CALIBRATION } from "@plimsoll/core/tokens/calibration";
import { expect, it } from "vitest";
import { modelOf, planning } from "../support/planning.ts";
import { historyOf, workOf } from "../support/work.ts";

const FILE = "export function cartTotal(items) {\r\n  return items.reduce(addPrice, 0);\r\n}\r\n";
const step = (name, values, result = "ok") => ({ text: "", calls: [{ name, arguments: values, result }] });
const READ = step("read", { path: "src/cart.ts" }, FILE);
const sent = (parts) => ({ parts, calibration: COLD_CALIBRATION, bill: NO_BILL, window: 0, overflowed: false });

function labelsOf(moves) {
  return [...new Hindsight().follow(historyOf([{ user: "Fix it." }, ...moves]))].map(({ evidence }) =>
    Object.fromEntries(evidence.map(({ kind, clues }) => [kind, clues.map(({ text }) => text)])),
  );
}

it("labels only what was there before the reply", () => {
  const oldText = "  return items.reduce(addPrice, 0);\r\n\r\n  never seen";
  expect(
    labelsOf([
      READ,
      step("edit", { path: "src/cart.ts", edits: [{ oldText, newText: "  return brandNewName;" }] }),
      step("bash", { command: "npm test -- cart && git status" }),
      step("bash", { command: "ls; npm test -- cart" }),
      READ,
      step("read", { path: "src/cart.ts" }, "const everything = 'has changed since then';"),
      { text: "I changed cartTotal, and not cartTotals.", calls: [] },
    ]),
  ).toEqual([
    {},
    { edit: ["  return items.reduce(addPrice, 0);"], path: ["src/cart.ts"], identifier: ["addPrice"] },
    {},
    { command: ["npm test -- cart"] },
    { path: ["src/cart.ts"], reread: FILE.split("\r\n").slice(0, 2) },
    { path: ["src/cart.ts"] },
    { identifier: ["cartTotal"] },
  ]);
});

it("counts a lost request, a split exchange and repeated lines", () => {
  const messages = historyOf([{ user: "Fix it." }, READ, READ, { text: "Done.", calls: [] }]);
  const hindsight = new Hindsight();
  const last = [...hindsight.follow(messages)].at(-1);
  const ratios = (...positions) =>
    new Scorer(hindsight).score(last, sent(positions.map((at) => ({ kind: "stored", message: messages[at] })))).tally
      .ratios;
  expect(ratios(0, 1, 2)).toMatchObject({ request: [1, 1], exchanges: [1, 1], duplicates: [0, expect.any(Number)] });
  expect(ratios(2, 3)).toMatchObject({ request: [0, 1], exchanges: [0, 2] });
  expect(ratios(0, 1, 2, 3, 4).duplicates[0]).toBeGreaterThan(10);
  expect(ratios(0, 1, 2).irrelevant).toBeUndefined();
});

it.each([1, 2])("finds the misses that searching each whole request would (seed %i)", (seed) => {
  const session = planning(modelOf(16_000));
  const calls = session.play(historyOf(workOf({ seed, steps: 150, chat: 0.1 })));
  const hindsight = new Hindsight();
  const scorer = new Scorer(hindsight);
  let misses = 0;
  for (const labels of hindsight.follow(session.messages)) {
    const { plan, text } = calls.shift();
    const score = scorer.score(labels, sent(requestParts(session.planner.branch(), plan.layout, plan.length)));
    const lost = labels.evidence.flatMap(({ clues }) => clues).filter((clue) => !holds(text, clue.text));
    expect(score.misses.flatMap((miss) => miss.lost)).toEqual(lost);
    misses += lost.length;
  }
  expect(misses).toBeGreaterThan(0);
});
