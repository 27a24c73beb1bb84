import { expect, test } from "vitest";
import { titleOf } from "./setting-text.ts";

test("a key reads as words, with its initials and its unit", () => {
  expect(["apiKeyVariable", "localKvReuse", "timeoutMs"].map(titleOf)).toEqual([
    "API key variable",
    "Local KV reuse",
    "Timeout (ms)",
  ]);
});
