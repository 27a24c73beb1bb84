import { expect, test } from "vitest";
import { cutOf, headroomOf } from "./headroom.ts";

test.each([
  [60, 100, { free: 30, reserve: 10 }],
  [96, 100, { free: 0, reserve: 4 }],
  [120, 100, { free: 0, reserve: 0 }],
  [60, null, { free: 0, reserve: 0 }],
])("%i tokens in a window of %s leave %o", (tokens, contextWindow, headroom) => {
  expect(headroomOf(tokens, { contextWindow, reserve: 10 })).toEqual(headroom);
});

test.each([
  [40_000, 1_000_000, 60_000],
  [90_000, 200_000, undefined],
  [0, 200_000, undefined],
  [40_000, null, undefined],
])("with a peak of %i in a window of %s, the bar is cut at %s", (peak, contextWindow, cut) => {
  expect(cutOf(peak, { contextWindow, reserve: 10 })).toBe(cut);
});
