import { expect, test } from "vitest";
import { importViolations } from "./import-direction.ts";

const CORE = "packages/core/src/a.ts";
const ENGINE = "packages/engine/src/a.ts";
const SCREEN = "apps/desktop/renderer/a.tsx";

test.each([
  [CORE, 'import { a } from "@plimsoll/engine/a";', "core may import no other package"],
  [CORE, 'import type { A } from "../../engine/src/a.ts";', "may not leave its package"],
  [CORE, 'import { readFileSync } from "node:fs";', "core uses only"],
  [CORE, 'const sqlite = await import("better-sqlite3");', "core uses only"],
  [ENGINE, 'export * from "@plimsoll/pi/a";', "engine may import core"],
  [ENGINE, 'export { a } from "../../core/src/a.ts";', "may not leave its package"],
  [ENGINE, 'type A = import("@earendil-works/pi-ai").A;', "only packages/pi knows Pi"],
  [ENGINE, 'import "../../../test/support/pi.ts";', "may not leave its package"],
  ["packages/engine/src/a.test.ts", 'import "@plimsoll/inspector/a";', "engine may import core"],
  ["packages/pi/src/a.ts", 'import "@plimsoll/adapter-kit/a";', "pi may import core, engine"],
  ["packages/new/src/a.ts", 'import "zod";', "new has no place"],
  [SCREEN, 'import { a } from "@plimsoll/core/a";', "only types"],
  [SCREEN, 'import { type A } from "@plimsoll/inspector/a";', "only types"],
  [SCREEN, 'import { a } from "../main/a.ts";', "share only types"],
  [SCREEN, 'import path from "path";', "runs in a browser"],
])("%s may not say %s", (file, source, reason) => {
  expect(importViolations(file, source)).toEqual([expect.stringContaining(reason)]);
});

test.each([
  [CORE, 'import { z } from "zod"; import "./b.ts"; // import "node:fs";'],
  ["packages/core/src/a.test.ts", 'import "node:fs"; import "../../../test/support/pi.ts";'],
  [ENGINE, 'import "@plimsoll/core/a"; import "node:fs";'],
  [SCREEN, 'import type { A } from "@plimsoll/inspector/a"; import "react"; const a = <b />;'],
])("%s may say %s", (file, source) => {
  expect(importViolations(file, source)).toEqual([]);
});

test("a violation names its line", () => {
  expect(importViolations(CORE, '// é😀\n\nimport "fs";')[0]).toMatch(/^packages\/core\/src\/a.ts:3 imports fs/);
});
