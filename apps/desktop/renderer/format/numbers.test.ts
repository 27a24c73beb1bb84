import { expect, test } from "vitest";
import { formatMoney, formatShare, formatTokens } from "./numbers.ts";

test("tokens keep three figures, and roll over to the next unit", () => {
  expect([0, 950, 12_345, 999_999, 1_250_000].map(formatTokens)).toEqual(["0", "950", "12.3k", "1M", "1.25M"]);
});

test("a small cost never reads as free", () => {
  expect([0, 0.0004, 0.005, 1234.5].map(formatMoney)).toEqual(["$0.00", "<$0.01", "$0.01", "$1,234.50"]);
});

test("only none reads as 0% and only all as 100%", () => {
  expect([0, 1, 580, 999, 1000].map((part) => formatShare(part, 1000))).toEqual(["0%", "<1%", "58%", ">99%", "100%"]);
  expect(formatShare(0, 0)).toBe("0%");
});
