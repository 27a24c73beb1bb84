import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";

it.each([[[]], [["latest"]], [["^0.1.0"]], [["0.1"]], [["0.1.0", "0.2.0"]]])("refuses %j", (args) => {
  // With no PATH there is no npm, so a broken guard still asks no registry.
  const options = { encoding: "utf8", env: { PATH: "" } } as const;
  const { status, stderr } = spawnSync(
    process.execPath,
    [join(import.meta.dirname, "registry-check.ts"), ...args],
    options,
  );
  expect([status, stderr]).toEqual([1, expect.stringContaining("one exact version")]);
});
