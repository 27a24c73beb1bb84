import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { SETTINGS_PAGE, withSettingsTable } from "./settings-table.ts";

test("docs/settings.md lists the schema's settings", () => {
  const page = readFileSync(SETTINGS_PAGE, "utf8").replaceAll("\r\n", "\n");
  expect(page, "The table is out of date. Run `node scripts/settings-docs.ts`.").toBe(withSettingsTable(page));
});
