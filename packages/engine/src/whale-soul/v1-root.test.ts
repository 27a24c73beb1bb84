import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { eventSchema } from "@plimsoll/core/memory/event";
import { reduce } from "@plimsoll/core/memory/reducer";
import { expect, test } from "vitest";
import { v1Meta, v1Root } from "../../../../test/support/remembered.ts";
import { readV1Root } from "./v1-root.ts";

function read(files) {
  const { events, warnings } = readV1Root(v1Root(files));
  return { records: Object.fromEntries(reduce(events.map((each) => eventSchema.parse(each))).records), warnings };
}

test("an entry becomes revision 1 under its folder's name, with its cold layers, and never as the user's words", () => {
  const { records, warnings } = read({
    "entries/m-1/meta.json": `\ufeff${JSON.stringify(v1Meta({ id: "other", user_edited: true }))}`,
    "entries/m-1/gist.md": "\ufeffUses pnpm,\r\nnever npm.\r\n",
    "cold/m-1/gist.md": "An older gist.",
    "cold/m-1/detail.md": "Since March.",
    "cold/m-1/raw.jsonl": '{"content":"a }{ b"}{"content":"second"}\r\n{"content":"third"}\n{"torn',
    "entries/.DS_Store": "",
  });
  expect(warnings).toEqual([]);
  expect(Object.keys(records)).toEqual(["m-1"]);
  expect(records["m-1"]).toMatchObject({
    status: "active",
    changedAt: Date.UTC(2026, 2, 4, 9, 15),
    content: { type: "preference", text: "Uses pnpm,\nnever npm.", detail: "Since March.", protected: true },
  });
  expect(
    records["m-1"]?.revisions.flatMap(({ sources }) => sources.map(({ speaker, quote }) => [speaker, quote])),
  ).toEqual([["unknown", undefined], ...["a }{ b", "second", "third", '{"torn'].map((quote) => ["agent", quote])]);
});

test("only current entries stay active, and a damaged one is kept with a warning", () => {
  const { records, warnings } = read({
    "entries/archived/meta.json": v1Meta({ status: "archived" }),
    "entries/replaced/meta.json": v1Meta({ superseded_by: "odd" }),
    "entries/held/meta.json": v1Meta({ status: "quarantined" }),
    "entries/odd/meta.json": v1Meta({ status: "new", type: "meme", summary: "", created_at: "soon", tags: 7 }),
    "entries/broken/meta.json": '{"title": "half',
    "quarantine/lost-1700000000000/gist.md": "Was quarantined.",
    "entries/empty/meta.json": {},
    "dreams/2026-03-04.md": "A diary.",
  });
  expect(
    Object.values(records)
      .map(({ id, status, content }) => [id, status, content.text])
      .sort(),
  ).toEqual([
    ["archived", "archived", "Prefers pnpm."],
    ["broken", "invalid", '{"title": "half'],
    ["held", "invalid", "Prefers pnpm."],
    ["lost-1700000000000", "invalid", "Was quarantined."],
    ["odd", "active", "Package manager"],
    ["replaced", "superseded", "Prefers pnpm."],
  ]);
  expect(warnings.map((warning) => warning.split(" ")[0])).toEqual([
    "broken",
    "empty",
    "lost-1700000000000",
    "dreams/",
  ]);
});

test("another schema version, a link and a folder of something else are refused by name", () => {
  expect(() => read({ "entries/m-1/meta.json": v1Meta({ schema_version: 2 }) })).toThrow("m-1 has schema version 2");
  expect(() => read({ "notes.md": "" })).toThrow("is not a Whale Soul V1 root");
  expect(() => read({ "manifest.json": {} })).toThrow("a later Whale Soul");
  const root = v1Root();
  symlinkSync(join(root, "entries/m-1/meta.json"), join(root, "entries/m-1/gist.md"));
  expect(() => readV1Root(root)).toThrow("gist.md is a symbolic link");
});
