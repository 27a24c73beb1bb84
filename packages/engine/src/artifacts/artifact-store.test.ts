import { readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../../../../test/support/session-files.ts";
import { ArtifactStore } from "./artifact-store.ts";

const filesOf = ({ folder }) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

it("holds equal texts once, even when two write together", async () => {
  const store = new ArtifactStore(scratchFolder());
  await Promise.all([store.put("caffè ☕", "a"), store.put("caffè ☕", "../b")]);
  expect([await store.named("a"), await store.named("../b"), await store.named("c")]).toEqual([
    "caffè ☕",
    "caffè ☕",
    undefined,
  ]);
  expect(filesOf(store)).toHaveLength(3);
});

it("never returns a damaged object, and repairs it", async () => {
  const store = new ArtifactStore(scratchFolder());
  await store.put("whole");
  writeFileSync(filesOf(store)[0], "whale");
  expect([await store.put("whole", "a"), await store.put("whole"), await store.named("a")]).toEqual([
    true,
    false,
    "whole",
  ]);
  for (const path of filesOf(store)) if (statSync(path).size === 5) writeFileSync(path, "whale");
  expect(await store.named("a")).toBeUndefined();
});

it("evicts what was used longest ago", async () => {
  const store = new ArtifactStore(scratchFolder());
  for (const name of ["a", "b"]) await store.put(name.repeat(1000), name);
  for (const path of filesOf(store)) utimesSync(path, 1000, 1000);
  await store.named("a");
  await store.evict(1500);
  expect(await store.bytes()).toBeLessThanOrEqual(1500);
  expect([await store.sizeOf({ name: "a" }), await store.sizeOf({ name: "b" })]).toEqual([1000, undefined]);
});
