import { resolve } from "node:path";
import { expect, test } from "vitest";
import { launchPaths } from "./launch-paths.ts";

test("switches, and a checkout's own folder, are not paths to open", () => {
  const expected = [resolve("/home", "a b.jsonl")];
  expect(launchPaths(["plimsoll", "--no-sandbox", "a b.jsonl"], "/home", true)).toEqual(expected);
  expect(launchPaths(["electron", "--inspect=0", ".", "a b.jsonl"], "/home", false)).toEqual(expected);
  expect(launchPaths(["electron", "."], "/home", false)).toEqual([]);
});
