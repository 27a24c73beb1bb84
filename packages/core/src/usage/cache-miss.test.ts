import { expect, test } from "vitest";
import { cacheAfter, cacheMissOf } from "./cache-miss.ts";

const uncached = (model: string, price: number) => {
  const cost = { input: 10_000 * price, output: 0, cacheRead: 0, cacheWrite: 0, total: 10_000 * price };
  return { model, time: 0, usage: { input: 10_000, output: 0, cacheRead: 0, cacheWrite: 0, cost } };
};
const missOf = (model: string, price: number, readPrice: number) =>
  cacheMissOf(cacheAfter(undefined, uncached("a/first", 1)), uncached(model, price), { disturbances: [] }, readPrice);

test("a first call to a model that reports no cache writes is a miss, if its price list has a cache", () => {
  expect(missOf("b/next", 2, 0.5)).toMatchObject({ cause: "modelSwitch", tokens: 10_000, cost: 15_000 });
  expect(missOf("b/next", 2, 0)).toBeUndefined();
  expect(missOf("b/next", 0, 0.5)).toBeUndefined();
  expect(missOf("a/first", 2, 0.5)).toBeUndefined();
});
