/** What `plimsoll config` and `/context config` do. They return data, and throw a `SettingsError` for a mistake. */

import { type Change, writtenKeys } from "@plimsoll/core/config/change";
import type { Scope } from "@plimsoll/core/config/layers";
import { reportAt, reportsUnder, type SettingReport } from "@plimsoll/core/config/report";
import { keyOf } from "@plimsoll/core/config/shape";
import { parseAssignment, parseKey } from "@plimsoll/core/config/typed-settings";
import { type Saved, saveChange } from "./save.ts";
import type { SettingsFiles } from "./settings-files.ts";

export interface SettingsListing {
  settings: SettingReport[];
  notices: string[];
}

/** The report is of the value now in force, which another file may decide. */
export type ChangedSetting = SettingReport & Saved;

export function listSettings(files: SettingsFiles): SettingsListing {
  const resolved = files.current();
  return { settings: reportsUnder(resolved, []), notices: resolved.notices };
}

export function getSetting(files: SettingsFiles, key: string): SettingReport {
  return reportAt(files.current(), parseKey(key));
}

export function setSetting(files: SettingsFiles, scope: Scope, key: string, value: string): ChangedSetting {
  return save(files, scope, { kind: "set", ...parseAssignment(key, value) });
}

/** Also removes a key that is not a setting, such as a misspelt one. */
export function unsetSetting(files: SettingsFiles, scope: Scope, key: string): ChangedSetting {
  const written = files.current().files.flatMap((file) => (file.scope === scope ? writtenKeys(file) : []));
  return save(files, scope, { kind: "unset", path: written.find((path) => keyOf(path) === key) ?? parseKey(key) });
}

function save(files: SettingsFiles, scope: Scope, change: Change): ChangedSetting {
  const saved = saveChange(files, scope, change);
  return { ...reportAt(files.current(), change.path), ...saved };
}
