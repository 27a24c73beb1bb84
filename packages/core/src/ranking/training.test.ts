import { expect, it } from "vitest";
import { scoreOf } from "./model.ts";
import { labelCounts, type Sample, thinned, train } from "./training.ts";

/** The third feature decides, and the fourth never varies. */
const SAMPLES = Array.from({ length: 400 }, (_, at): Sample => {
  const useful = at % 10 === 0;
  return { kind: "block", features: [-(at % 7) / 7, 5, Number(useful), 1], useful, stated: at === 3 };
});

it("learns what outweighs the static score, whatever the samples' order", () => {
  const { block } = train(SAMPLES, 20);
  expect(scoreOf(block, [-1, 5, 1, 1])).toBeGreaterThan(scoreOf(block, [0, 5, 0, 1]));
  expect(block[3]).toBe(0);
  expect(train(SAMPLES.toReversed(), 20)).toEqual({ block });
});

it("learns nothing from too few labels, or from one sort", () => {
  expect(train(SAMPLES.slice(0, 19), 20)).toEqual({});
  expect(
    train(
      SAMPLES.filter(({ useful }) => useful),
      20,
    ),
  ).toEqual({});
});

it("thins the common labels first", () => {
  expect(labelCounts(thinned(SAMPLES, 100), "block")).toEqual({ useful: 40, irrelevant: 60, stated: 1 });
});
