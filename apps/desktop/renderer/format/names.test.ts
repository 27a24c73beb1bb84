import { expect, test } from "vitest";
import { projectNames } from "./names.ts";

test("projects that share a name get as many parents as tell them apart", () => {
  const names = {
    "/home/shop": "shop",
    "/main/packages/api": "main/packages/api",
    "/fork/packages/api": "fork/packages/api",
    "C:\\old\\api": "old/api",
    "/api": "api",
    "": "No project",
  };
  expect(Object.fromEntries(projectNames(Object.keys(names)))).toEqual(names);
});
