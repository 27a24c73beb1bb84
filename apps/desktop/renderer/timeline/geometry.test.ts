import { expect, test } from "vitest";
import {
  callTicks,
  ceilingOf,
  clearOfMarks,
  columnsOf,
  indexAt,
  placeMarks,
  plotOf,
  windowSpans,
  xOf,
  yOf,
} from "./geometry.ts";
import { nextMarked } from "./marks.ts";
import { wholeBranch } from "./viewport.ts";

const SIZE = { width: 840, height: 200 };
const callsOf = (count, special = {}) =>
  Array.from({ length: count }, (_, index) => ({ number: index + 1, tokens: 100, marks: [], ...special[index] }));

test("ten thousand calls take one column a pixel, and a lone peak survives", () => {
  const plot = plotOf(SIZE, wholeBranch(10_000), 1000);
  const columns = columnsOf(plot, callsOf(10_000, { 7777: { tokens: 900 } }));
  expect(columns).toHaveLength(plot.right - plot.left);
  expect(columns.filter(({ call }) => call.tokens === 900)).toHaveLength(1);
});

test.each([1, 3, 40, 333, 800, 801])("the columns of %i calls stay in the plot and never overlap", (count) => {
  const plot = plotOf(SIZE, wholeBranch(count), 1000);
  let edge = plot.left;
  for (const { x, width } of columnsOf(plot, callsOf(count))) {
    expect(x).toBeGreaterThanOrEqual(edge);
    edge = x + width;
  }
  expect(edge).toBeLessThanOrEqual(plot.right);
});

test("the pointer picks the call under it, or the nearest visible one", () => {
  const plot = plotOf(SIZE, { start: 20.5, end: 60.5 }, 1000);
  expect(indexAt(plot, [], xOf(plot, 33.9), 80)).toBe(33);
  expect(indexAt(plot, [], -500, 80)).toBe(20);
  expect(indexAt(plot, [], 5000, 80)).toBe(60);
});

test("a mark can be picked although its call is thinner than a pixel", () => {
  const plot = plotOf(SIZE, wholeBranch(10_000), 1000);
  const marks = placeMarks(plot, callsOf(10_000, { 4321: { marks: ["cacheMiss"] } }));
  expect(indexAt(plot, marks, marks[0].x + 3, marks[0].y)).toBe(4321);
});

test("the marks of one call do not cover each other, even at the edge", () => {
  const plot = plotOf(SIZE, wholeBranch(1000), 1000);
  const marks = placeMarks(plot, callsOf(1000, { 999: { marks: ["compaction", "switch", "error", "cacheMiss"] } }));
  expect(new Set(marks.map(({ x, y }) => `${x} ${y}`)).size).toBe(4);
  expect(Math.max(...marks.map(({ x }) => x))).toBeLessThan(plot.right - 5);
});

test("a label moves past the marks in its way, and no further", () => {
  const marks = [90, 50, 400].map((x) => ({ x, y: 9 }));
  expect(clearOfMarks([...marks, { x: 120, y: 170 }], 40, 10, 70)).toBe(101);
});

test("the window changes with the model, and has a gap where it is unknown", () => {
  const models = { a: { contextWindow: 200 }, b: { contextWindow: 1000 }, c: { contextWindow: null } };
  const calls = [..."aabca"].map((model) => ({ model }));
  expect(windowSpans(calls, models)).toEqual([
    { from: 0, to: 2, tokens: 200 },
    { from: 2, to: 3, tokens: 1000 },
    { from: 4, to: 5, tokens: 200 },
  ]);
});

test("the chart reaches a near window, but is not flattened by a far one or cut by a small one", () => {
  const ceilingUnder = (tokens) => ceilingOf(callsOf(2), [{ from: 0, to: 2, tokens }]);
  expect(ceilingUnder(250)).toBe(250);
  expect(ceilingUnder(100_000)).toBeCloseTo(110);
  expect(ceilingUnder(50)).toBe(100);
});

test("a window that only small calls had does not flatten the others", () => {
  expect(ceilingOf(callsOf(2, { 1: { tokens: 900 } }), [{ from: 0, to: 1, tokens: 2000 }])).toBeCloseTo(990);
});

test("calls without tokens lie on the baseline", () => {
  const plot = plotOf(SIZE, wholeBranch(1), ceilingOf(callsOf(1, { 0: { tokens: 0 } }), []));
  expect(yOf(plot, 0)).toBe(plot.bottom);
});

test("ticks fall on whole, round calls", () => {
  expect(callTicks(plotOf(SIZE, wholeBranch(3), 1))).toEqual([0, 1, 2]);
  expect(callTicks(plotOf(SIZE, wholeBranch(471), 1)).slice(0, 2)).toEqual([49, 99]);
});

test("the next mark goes round the ends, and stays put when there is none", () => {
  const calls = callsOf(9, { 2: { marks: ["error"] }, 6: { marks: ["switch"] } });
  expect([nextMarked(calls, 2, 1), nextMarked(calls, 6, 1), nextMarked(calls, 2, -1)]).toEqual([6, 2, 6]);
  expect(nextMarked(calls, 0, 1, "switch")).toBe(6);
  expect(nextMarked(calls, 4, 1, "compaction")).toBe(4);
});
