import { expect, test } from "vitest";
import { headroomOf } from "./headroom.ts";

test.each([
  [60, 100, { free: 30, reserve: 10 }],
  [96, 100, { free: 0, reserve: 4 }],
  [120, 100, { free: 0, reserve: 0 }],
  [60, null, { free: 0, reserve: 0 }],
])("%i tokens in a window of %s leave %o", (tokens, contextWindow, headroom) => {
  expect(headroomOf(tokens, { contextWindow, reserve: 10 })).toEqual(headroom);
});
