// Writes the table in docs/settings.md from the schema.
import { readFileSync, writeFileSync } from "node:fs";
import { SETTINGS_PAGE, withSettingsTable } from "./settings-table.ts";

writeFileSync(SETTINGS_PAGE, withSettingsTable(readFileSync(SETTINGS_PAGE, "utf8")));
