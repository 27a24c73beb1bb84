import { expect, test } from "vitest";
import { highlight, languageOfPath } from "./highlight.ts";

test.each(["src/cart.tsx", "C:\\app\\main.PY", "build/Makefile", "a.b/config.yml"])("%s is highlighted", (path) => {
  expect(highlight("x = 1", languageOfPath(path))).not.toBeNull();
});

test.each(["", "klingon", "constructor", "__proto__"])("the language %j leaves code plain", (language) => {
  expect(highlight("const a = 1", language)).toBeNull();
});

test("minified and huge code stays plain", () => {
  expect(highlight("a=1;".repeat(500), "js")).toBeNull();
  expect(highlight("a = 1;\n".repeat(10_000), "js")).toBeNull();
});
