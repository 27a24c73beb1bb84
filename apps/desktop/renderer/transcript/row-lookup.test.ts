import { expect, test } from "vitest";
import { adjacentRequest, callAtRow, estimatedHeight, indexOfEntry, pageOf } from "./row-lookup.ts";

const row = (entryId, kind, call = null, resultIds = []) => ({ entryId, kind, call, resultIds });
const rows = [row("a", "user"), row("b", "assistant", 7, ["c"]), row("d", "user"), row("e", "event")];

test("a tool's result is found in the row of its call", () => {
  expect(["a", "c", "z"].map((id) => indexOfEntry(rows, id))).toEqual([0, 1, -1]);
});

test("a row belongs to the call that it ended or the next one", () => {
  expect([0, 1, 2].map((index) => callAtRow(rows, index))).toEqual([7, 7, undefined]);
});

test("stepping through requests stops at either end", () => {
  expect([adjacentRequest(rows, 0, 1), adjacentRequest(rows, 2, 1)]).toEqual([2, -1]);
  expect([adjacentRequest(rows, 2, -1), adjacentRequest(rows, 0, -1)]).toEqual([0, -1]);
});

test("neighbours share a page, and every row is on its own page", () => {
  const many = Array.from({ length: 100 }, (_, index) => row(String(index), "user"));
  expect(pageOf(many, 1)).toEqual(pageOf(many, 2));
  for (const [index, { entryId }] of many.entries()) expect(pageOf(many, index)).toContain(entryId);
});

test("a million rows fit in an element", () => {
  expect(estimatedHeight(rows[1], 1e6) * 1e6).toBeLessThan(16e6);
});
