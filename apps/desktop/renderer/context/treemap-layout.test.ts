import { expect, test } from "vitest";
import { KINDS } from "../theme/kinds.ts";
import { layOutTreemap } from "./treemap-layout.ts";

const SIZE = { width: 400, height: 300 };

test("a message of several kinds has area in each", () => {
  const items = [{ byKind: { thinking: 250, toolCall: 250 } }, { byKind: { toolCall: 500 } }];
  const cells = layOutTreemap(items, KINDS, SIZE);
  const area = (kind) => cells.reduce((sum, cell) => sum + (cell.kind === kind ? cell.width * cell.height : 0), 0);
  expect([area("thinking"), area("toolCall")]).toEqual([30_000, 90_000]);
});

test("items too small to see share one cell, and keep their tokens", () => {
  const crumbs = Array.from({ length: 5000 }, () => ({ byKind: { user: 2 } }));
  const cells = layOutTreemap([...crumbs, { byKind: { user: 10_000 } }], KINDS, SIZE);
  expect(cells.map(({ tokens, items }) => [tokens, items.length])).toEqual([
    [10_000, 1],
    [10_000, 5000],
  ]);
});

test("items without tokens make no cells", () => {
  expect(layOutTreemap([{ byKind: {} }], KINDS, SIZE)).toEqual([]);
});
