import { expect, test } from "vitest";
import { daySeries } from "./day-series.ts";

const days = (...names) => names.map((name) => ({ name }));

test("days without calls keep their place, across a change of clocks", () => {
  const slots = daySeries(days("2026-03-30", "2026-03-28"), 1, 99);
  expect(slots.map(({ day, group }) => [day, group !== undefined])).toEqual([
    ["2026-03-28", true],
    ["2026-03-29", false],
    ["2026-03-30", true],
  ]);
});

test("a stray date costs one break, and hides no other day", () => {
  const slots = daySeries(days("2026-01-10", "2099-05-18"), 1, 10);
  expect(slots.map(({ day, isBreak }) => (isBreak ? "…" : day))).toEqual(["2026-01-10", "…", "2099-05-18"]);
});

test("the series is padded or cut at its old end", () => {
  expect(daySeries(days("2026-01-10"), 7, 99)[0].day).toBe("2026-01-04");
  expect(daySeries(days("2026-01-05", "2026-01-10"), 1, 3)[0].day).toBe("2026-01-08");
  expect(daySeries([], 7, 10)).toEqual([]);
});
