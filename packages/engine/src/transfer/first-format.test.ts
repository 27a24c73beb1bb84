// first-format.export has every event, kind and field of the first release. Never edit it: users' files are like it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stateOf } from "@plimsoll/core/memory/record";
import { reduce } from "@plimsoll/core/memory/reducer";
import { growthOf } from "@plimsoll/core/persona/growth";
import { expect, test } from "vitest";
import { readExport } from "./export-file.ts";

const PATH = join(import.meta.dirname, "first-format.export");

test("what the first release stored is read whole, and means what it did", () => {
  const contents = readExport(PATH);
  expect(contents).toEqual(JSON.parse(readFileSync(PATH, "utf8")).contents);
  const { memory = [], growth = [] } = contents.individual ?? {};
  const { records, removed, excludedSources } = reduce([...contents.shared, ...memory, ...growth]);
  expect([...records.values()].map((record) => `${stateOf(record, 99_000)}: ${record.content.text}`)).toEqual([
    "active: Answer in Welsh",
    "superseded: Whisper",
    "open: Pass the check",
    "proposed: Tick Ship",
    "active: I prefer Bun",
    "active: You tried a copy, and that helped.",
    "active: Try a copy first.",
  ]);
  expect([[...removed], [...excludedSources]]).toEqual([["f-0"], ["s2"]]);
  expect(growthOf(growth).maturity).toEqual({ events: 1, sessions: 1, passes: 1 });
});
