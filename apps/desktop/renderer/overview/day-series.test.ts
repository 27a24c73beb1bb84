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

test("the series is padded or cut at its old end", () => {
  expect(daySeries(days("2026-01-10"), 7, 99)[0].day).toBe("2026-01-04");
  expect(daySeries(days("1970-01-01", "2026-01-10"), 7, 10)[0].day).toBe("2026-01-01");
  expect(daySeries([], 7, 10)).toEqual([]);
});
