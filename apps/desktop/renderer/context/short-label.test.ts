import { expect, test } from "vitest";
import { shortestLabel, shortLabel } from "./short-label.ts";

test.each([
  ["read /home/ann/shop/src/cart.ts", "read …/src/cart.ts"],
  ["read C:\\work\\shop\\src\\cart.ts", "read …/src\\cart.ts"],
  ["read src/ui/cart.ts", "read src/ui/cart.ts"],
  ["bash cd /home/ann/shop && npm test", "bash npm test"],
  ["See https://example.com/a/b/c", "See https://example.com/a/b/c"],
])("%s is listed as %s", (label, short) => {
  expect(shortLabel(label)).toBe(short);
});

test("a cell names only the file, but keeps a sentence that ends in a path", () => {
  expect(shortestLabel("read /home/ann/shop/src/cart.ts")).toBe("cart.ts");
  expect(shortestLabel("Please fix src/cart.ts")).toBe("Please fix src/cart.ts");
});
