import { rateText } from "@plimsoll/core/quality/metrics";
import { expect, it } from "vitest";
import { formatCost, formatRate } from "./figure-text.ts";

it.each([null, 0, 0.00001, 0.5, 0.97349, 0.99999, 1, 1.25])("writes the rate %s as a report does", (value) => {
  const rate = { part: 0, whole: 0, value };
  expect(formatRate(rate)).toBe(rateText(rate));
});

it("does not call an unpriced model free", () => {
  expect(formatCost({ calls: 3, cost: 0 })).toBe("not priced");
});
