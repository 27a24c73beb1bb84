import { writtenKeys } from "@plimsoll/core/config/change";
import type { Scope } from "@plimsoll/core/config/layers";
import { reportAt, reportsUnder, type SettingReport } from "@plimsoll/core/config/report";
import { isWithin, type KeyPath, SETTINGS, type Setting } from "@plimsoll/core/config/shape";
import { type ProjectRight, projectRight } from "@plimsoll/core/config/strictness";
import type { SettingsFiles } from "@plimsoll/engine/config/settings-files";

export interface SettingView extends Setting, SettingReport {
  /** What the file being edited may do with it. */
  right: ProjectRight;
  /** Each value inside a map, with its own source. */
  parts: SettingReport[];
  /** The keys of it that the file being edited holds, whether or not they apply. */
  written: KeyPath[];
}

export interface SettingsView {
  scope: Scope;
  /** The project's folder, if one is being edited. */
  project: string | null;
  /** Where a change is saved. */
  file: string;
  /** DS4's file, while it is read in place of `file`. */
  ds4File: string | null;
  settings: SettingView[];
  notices: string[];
}

export function settingsView(files: SettingsFiles, project: string | undefined): SettingsView {
  const scope = project === undefined ? "global" : "project";
  const resolved = files.current();
  const edited = resolved.files.at(-1);
  const written = edited ? writtenKeys(edited) : [];
  return {
    scope,
    project: project ?? null,
    file: files.place(scope).path,
    ds4File: edited?.fromDs4 ? edited.path : null,
    settings: SETTINGS.map((setting) => ({
      ...setting,
      ...reportAt(resolved, setting.path),
      right: scope === "global" ? "any" : projectRight(setting.path),
      parts: reportsUnder(resolved, setting.path),
      written: written.filter((path) => isWithin(path, setting.path)),
    })),
    notices: resolved.notices,
  };
}
