import { settingsJsonSchema } from "@plimsoll/core/config/json-schema";
import type { Scope } from "@plimsoll/core/config/layers";
import {
  type ChangedSetting,
  getSetting,
  listSettings,
  setSetting,
  unsetSetting,
} from "@plimsoll/engine/config/settings-commands";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import { agentDir } from "@plimsoll/pi/locations";
import { printable, printResult, table } from "../terminal.ts";

interface ConfigOptions {
  project?: boolean;
  json?: boolean;
}

/** The settings that a Pi started in this folder would have. */
export function settingsHere(): SettingsFiles {
  return new SettingsFiles(agentDir(), process.cwd());
}

function scopeOf({ project }: ConfigOptions): Scope {
  return project ? "project" : "global";
}

/** As `config set` takes it. */
function shown(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

function warn(files: SettingsFiles): void {
  for (const notice of files.current().notices) console.error(printable(notice));
}

export function list({ json }: ConfigOptions): void {
  const files = settingsHere();
  printResult(listSettings(files), json, ({ settings }) =>
    table(settings, [
      { heading: "KEY", cell: ({ key }) => key },
      { heading: "SOURCE", cell: ({ source }) => source },
      {
        heading: "VALUE",
        cell: (row) =>
          shown(row.value) +
          (row.source === "default" || row.default === null ? "" : `  (default ${shown(row.default)})`),
      },
    ]),
  );
  warn(files);
}

export function get(key: string, { json }: ConfigOptions): void {
  const files = settingsHere();
  printResult(getSetting(files, key), json, ({ value }) => printable(shown(value)));
  warn(files);
}

export function set(key: string, value: string, options: ConfigOptions): void {
  const files = settingsHere();
  printResult(setSetting(files, scopeOf(options), key, value), options.json, outcome);
  warn(files);
}

export function unset(key: string, options: ConfigOptions): void {
  const files = settingsHere();
  printResult(unsetSetting(files, scopeOf(options), key), options.json, outcome);
  warn(files);
}

function outcome({ key, value, source, file, changed, carriedFrom }: ChangedSetting): string {
  const lines = [
    changed ? `Saved ${file}${carriedFrom ? `, carrying over ${carriedFrom}` : ""}.` : "There was nothing to change.",
    value === null ? `${key} is not set.` : `In this folder, ${key} is ${shown(value)} (${source}).`,
  ];
  return lines.map(printable).join("\n");
}

export function path(options: ConfigOptions): void {
  printResult(settingsHere().place(scopeOf(options)), options.json, (place) => printable(place.path));
}

export function schema(): void {
  console.log(JSON.stringify(settingsJsonSchema(), null, 2));
}
