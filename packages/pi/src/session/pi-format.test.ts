import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sessionFile, user } from "../../../../test/support/session-files.ts";
import { piFormat } from "./pi-format.ts";

test("a listing is resumed from only if this version stored its cursor", () => {
  const path = sessionFile([user("a")]);
  const { listing } = piFormat.list(path, null);
  appendFileSync(path, "\n");
  const cursors = [listing.cursor, JSON.stringify({ ...JSON.parse(listing.cursor), version: 0 }), "{", ""];
  expect(cursors.map((cursor) => piFormat.canResume(path, { ...listing, cursor }))).toEqual([
    true,
    false,
    false,
    false,
  ]);
});
