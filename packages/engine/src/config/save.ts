import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";
import { SettingsError } from "@plimsoll/core/config/assignment";
import { type Change, changedText } from "@plimsoll/core/config/change";
import { MAX_SETTINGS_BYTES } from "@plimsoll/core/config/document";
import type { Scope } from "@plimsoll/core/config/layers";
import { writeWhole } from "../storage/whole-file.ts";
import { withFolderLock } from "./folder-lock.ts";
import type { SettingsFiles } from "./settings-files.ts";

export interface Saved {
  file: string;
  /** False if the file already said so. */
  changed: boolean;
  /** DS4's file, if this save carried it over. It is left as it was. */
  carriedFrom: string | null;
}

/** Throws a `SettingsError`, having written nothing, if any change is refused or the file cannot be written. */
export function saveChange(files: SettingsFiles, scope: Scope, ...changes: Change[]): Saved {
  const { path } = files.place(scope);
  const unchanged = { file: path, changed: false, carriedFrom: null };
  // A change that is refused, or that changes nothing, makes no folder and no lock.
  if (!draftOf(files, scope, changes)) return unchanged;
  try {
    if (scope === "project") checkStaysInProject(path);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return withFolderLock(path, () => {
      // Another process may have saved meanwhile.
      const draft = draftOf(files, scope, changes);
      if (!draft) return unchanged;
      writeWhole(path, draft.text, { mode: 0o600 });
      return { file: path, changed: true, carriedFrom: draft.carriedFrom };
    });
  } catch (cause) {
    if (cause instanceof SettingsError) throw cause;
    throw new SettingsError(`${path} could not be saved: ${(cause as Error).message}.`, { cause });
  }
}

/** The file's text after the changes, unless that is the text that it has. */
function draftOf(
  files: SettingsFiles,
  scope: Scope,
  changes: readonly Change[],
): { text: string; carriedFrom: string | null } | undefined {
  const all = files.current().files;
  const index = all.findIndex((file) => file.scope === scope);
  const file = all[index];
  if (!file) throw new SettingsError(`There is no ${scope} settings file.`);
  const original = file.content.kind === "text" ? file.content.text : "";
  let [draft, text] = [file, original];
  for (const change of changes) {
    text = changedText(draft, all.slice(0, index), change);
    draft = { ...file, content: { kind: "text", text } };
  }
  if (text === original) return undefined;
  if (Buffer.byteLength(text) > MAX_SETTINGS_BYTES)
    throw new SettingsError(`That would make ${files.place(scope).path} too large.`);
  return { text, carriedFrom: file.fromDs4 ? file.path : null };
}

/** A project's links come with its repository, so they may not steer a write to some other file of the user's. */
function checkStaysInProject(path: string): void {
  const project = dirname(dirname(path));
  if (!existsSync(project)) throw new Error("the project's folder no longer exists");
  const target = realpathSync([path, dirname(path)].find((each) => existsSync(each)) ?? project);
  const way = relative(realpathSync(project), target);
  if (isAbsolute(way) || way.split(sep)[0] === "..") throw new Error(`it is a link out of the project, to ${target}`);
}
