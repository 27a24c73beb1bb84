/** How `plimsoll config` and `/context config` word their results. */

import type { SettingReport } from "@plimsoll/core/config/report";
import { printable, table } from "../text/printable.ts";
import type { ChangedSetting } from "./settings-commands.ts";

/** As `config set` takes it. */
export function shownValue(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function settingsTable(settings: readonly SettingReport[]): string {
  return table(settings, [
    { heading: "KEY", cell: ({ key }) => key },
    { heading: "SOURCE", cell: ({ source }) => source },
    {
      heading: "VALUE",
      cell: (row) =>
        shownValue(row.value) +
        (row.source === "default" || row.default === null ? "" : `  (default ${shownValue(row.default)})`),
    },
  ]);
}

export function changeOutcome({ key, value, source, file, changed, carriedFrom }: ChangedSetting): string {
  const lines = [
    changed ? `Saved ${file}${carriedFrom ? `, carrying over ${carriedFrom}` : ""}.` : "There was nothing to change.",
    value === null ? `${key} is not set.` : `In this folder, ${key} is ${shownValue(value)} (${source}).`,
  ];
  return lines.map(printable).join("\n");
}
