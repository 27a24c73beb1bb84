import { expect, it } from "vitest";
import { figuresOf, rateText } from "./metrics.ts";
import { count, emptyTally, sumOfTallies } from "./tally.ts";

it("calls an empty denominator not measured", () => {
  const tally = emptyTally();
  count(tally, "edit", 0, 0);
  expect(new Set(Object.values(figuresOf(tally).rates).map(rateText))).toEqual(new Set(["not measured"]));
});

it("adds counts, not rates, and leaves rereads out of evidence recall", () => {
  const [a, b] = [emptyTally(), emptyTally()];
  count(a, "edit", 1, 1);
  count(b, "edit", 0, 3);
  count(b, "path", 4, 4);
  count(b, "reread", 0, 9);
  const { rates } = figuresOf(sumOfTallies([a, b]));
  expect([rates.edit.value, rates.evidence.value, a.ratios.edit]).toEqual([0.25, 0.625, [1, 1]]);
});

it("never rounds some to none, or most to all", () => {
  const texts = [0, 0.00001, 0.5, 0.99999, 1].map((value) => rateText({ part: value, whole: 1, value }));
  expect(texts).toEqual(["0%", "0.1%", "50.0%", "99.9%", "100%"]);
});
