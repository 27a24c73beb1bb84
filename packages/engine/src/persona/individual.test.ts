import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readCore } from "./core-file.ts";
import { findIndividual, listIndividuals, openIndividual } from "./individual.ts";

function folder() {
  const path = mkdtempSync(join(tmpdir(), "plimsoll-persona-"));
  onTestFinished(() => rmSync(path, { recursive: true }));
  return path;
}

test("a key names one individual in a root, and somebody new in another", () => {
  const root = folder();
  expect([findIndividual(root, "a"), listIndividuals(root), readdirSync(root)]).toEqual([undefined, [], []]);
  const { identity } = openIndividual(root, "a");
  expect(openIndividual(root, "a").identity).toEqual(identity);
  expect(openIndividual(root, "b").identity.id).not.toBe(identity.id);
  expect(openIndividual(folder(), "a").identity.id).not.toBe(identity.id);
  expect(listIndividuals(root).map(({ key }) => key)).toEqual(["a", "b"]);
});

test("a key cannot name another folder", () => {
  const root = folder();
  expect(() => openIndividual(root, "../a")).toThrow("key is up to 64");
  expect(readdirSync(root)).toEqual([]);
});

test.each([
  [{ "state.json": "{}" }, "LEGACY_MIGRATION_REQUIRED"],
  [{ "index.md": "", "manifest.json": '{"format":"plimsoll-persona-v1"}' }, "MIXED_MEMORY_ROOT"],
  [{ "manifest.json": '{"format":"plimsoll-persona-v2"}' }, "UNKNOWN_FORMAT"],
])("a root with %j is refused, and nothing is made in it", (files, code) => {
  const root = folder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  expect(() => openIndividual(root, "a")).toThrow(code);
  expect(readdirSync(root).sort()).toEqual(Object.keys(files).sort());
});

test("the first format of a root stays readable", () => {
  const root = folder();
  mkdirSync(join(root, "individuals/a"), { recursive: true });
  writeFileSync(join(root, "manifest.json"), '{"format":"plimsoll-persona-v1"}');
  const stored = '{"format":"plimsoll-individual-v1","key":"a","id":"i","createdAt":5}';
  writeFileSync(join(root, "individuals/a/identity.json"), stored);
  expect(findIndividual(root, "a")?.identity).toEqual({ id: "i", createdAt: 5 });
});

test("the default core allows every dimension, and one in another encoding is refused", () => {
  expect([readCore().id, readCore().dimensions.length]).toEqual(["companion@1", 6]);
  const path = join(folder(), "core.md");
  writeFileSync(path, "\uFEFFBe kind.", "utf16le");
  expect(() => readCore(path)).toThrow(/core\.md cannot be used: .*utf-8/i);
});
