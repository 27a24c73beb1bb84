import * as fc from "fast-check";
import { expect, it } from "vitest";
import { holds, WordIndex } from "./word-index.ts";

it("does not find a name inside a longer one", () => {
  expect(holds("getTotals(cart)", "getTotal")).toBe(false);
  expect(holds("getTotals(getTotal)", "getTotal")).toBe(true);
  expect(holds("调用getTotal函数", "getTotal")).toBe(true);
  expect(holds("12:  return total;", "  return total;")).toBe(true);
});

it("finds what reading every text would", async () => {
  const text = (maxLength) =>
    fc
      .array(fc.constantFrom("cart", "tax", "a", " ", "(", "\n", "é"), { minLength: 1, maxLength })
      .map((p) => p.join(""));
  await fc.assert(
    fc.property(fc.array(text(30)), text(3), (texts, string) => {
      const index = new WordIndex();
      for (const each of texts) index.add(each);
      expect(index.newest(string)).toBe(texts.findLastIndex((each) => holds(each, string)));
    }),
    { seed: 1, numRuns: 500 },
  );
});
