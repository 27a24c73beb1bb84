import { settingsJsonSchema } from "@plimsoll/core/config/json-schema";
import type { Scope } from "@plimsoll/core/config/layers";
import { getSetting, listSettings, setSetting, unsetSetting } from "@plimsoll/engine/config/settings-commands";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import { changeOutcome, settingsTable, shownValue } from "@plimsoll/engine/config/settings-text";
import { printable } from "@plimsoll/engine/text/printable";
import { agentDir } from "@plimsoll/pi/locations";
import { printResult } from "../terminal.ts";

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

function warn(files: SettingsFiles): void {
  for (const notice of files.current().notices) console.error(printable(notice));
}

export function list({ json }: ConfigOptions): void {
  const files = settingsHere();
  printResult(listSettings(files), json, ({ settings }) => settingsTable(settings));
  warn(files);
}

export function get(key: string, { json }: ConfigOptions): void {
  const files = settingsHere();
  printResult(getSetting(files, key), json, ({ value }) => printable(shownValue(value)));
  warn(files);
}

export function set(key: string, value: string, options: ConfigOptions): void {
  const files = settingsHere();
  printResult(setSetting(files, scopeOf(options), key, value), options.json, changeOutcome);
  warn(files);
}

export function unset(key: string, options: ConfigOptions): void {
  const files = settingsHere();
  printResult(unsetSetting(files, scopeOf(options), key), options.json, changeOutcome);
  warn(files);
}

export function path(options: ConfigOptions): void {
  printResult(settingsHere().place(scopeOf(options)), options.json, (place) => printable(place.path));
}

export function schema(): void {
  console.log(JSON.stringify(settingsJsonSchema(), null, 2));
}
