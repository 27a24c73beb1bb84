import { expect, test } from "vitest";
import { FEWEST_CALLS, pan, reveal, spanOf, wholeBranch, zoom } from "./viewport.ts";

test("zooming keeps the anchor where it is on screen", () => {
  expect(zoom(wholeBranch(1000), 4, 600, 1000)).toEqual({ start: 450, end: 700 });
});

test("zooming stops at a few calls and at the whole branch", () => {
  expect(spanOf(zoom(wholeBranch(1000), 1e6, 0, 1000))).toBe(FEWEST_CALLS);
  expect(zoom({ start: 900, end: 950 }, 1e-6, 920, 1000)).toEqual(wholeBranch(1000));
  expect(zoom(wholeBranch(3), 2, 1, 3)).toEqual(wholeBranch(3));
});

test("panning stops at both ends without changing the span", () => {
  expect(pan({ start: 10, end: 60 }, -500, 100)).toEqual({ start: 0, end: 50 });
  expect(pan({ start: 10, end: 60 }, 500, 100)).toEqual({ start: 50, end: 100 });
});

test("revealing a call moves only as far as it takes", () => {
  const view = { start: 10, end: 60 };
  expect(reveal(view, 59, 100)).toBe(view);
  expect(reveal(view, 60, 100)).toEqual({ start: 11, end: 61 });
  expect(reveal(view, 4, 100)).toEqual({ start: 4, end: 54 });
});
