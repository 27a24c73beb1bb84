import { expect, it } from "vitest";
import { modelOf, planning } from "../../../../test/support/planning.ts";
import { historyOf, type Move, workOf } from "../../../../test/support/work.ts";
import { learnedChoice, type Weights } from "./model.ts";

function foldedThen(moves: Move[], request: string, settings: object, weights?: Weights) {
  const session = planning(modelOf(200_000), settings);
  const history = historyOf([...moves, { user: request }]);
  session.play(history.slice(0, -1));
  session.ranker = weights && ((contest) => learnedChoice(weights, contest));
  session.messages.push(...history.slice(-1));
  session.planner.requestFold();
  return session.plan();
}

it("keeps other file text in the same room, and the same text with no weights", () => {
  const fold = (weights?: Weights) =>
    foldedThen(workOf({ seed: 1, steps: 25 }), "Go on.", { context: { workingSetTokens: 800 } }, weights);
  const [before, after] = [fold(), fold({ block: [-2] })];
  expect(fold({ block: [] }).text).toBe(before.text);
  expect(after.text).not.toBe(before.text);
  expect(after.tokens).toBeLessThan(before.tokens * 1.1);
});

it("decides which of two matches is retrieved when there is room for one", () => {
  const said = (result: string): Move => ({
    text: "",
    calls: [{ name: "bash", arguments: { command: "status" }, result }],
  });
  const moves = [
    { user: "Look around." },
    said("The staging gateway listens on port 7431."),
    said("The staging gateway listens on port 9120."),
    ...workOf({ seed: 1, steps: 30 }),
  ];
  const ports = (weights?: Weights) =>
    foldedThen(
      moves,
      "Which port does the staging gateway listen on?",
      { retrieval: { maxResults: 1 } },
      weights,
    ).text.match(/(?<=<retrieved-history>.*)(?:7431|9120)/gs);
  expect([ports(), ports({ excerpt: [-2] })].toSorted()).toEqual([["7431"], ["9120"]]);
});
