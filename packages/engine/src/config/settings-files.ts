import { lstatSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { SettingsError } from "@plimsoll/core/config/assignment";
import { MAX_SETTINGS_BYTES } from "@plimsoll/core/config/document";
import { type ResolvedSettings, resolveSettings, type Scope, type SettingsFile } from "@plimsoll/core/config/layers";

/** The two names that a scope's file may have. */
export interface SettingsPlace {
  scope: Scope;
  path: string;
  ds4Path: string;
}

const ABSENT = "";

/** The settings in force for a project, kept up to date with the files. */
export class SettingsFiles {
  /** The global place, then the project's if there is a project. */
  readonly #places: SettingsPlace[];
  #last: { stamp: string | undefined; resolved: ResolvedSettings } | undefined;

  constructor(agentDir: string, projectDir: string | undefined) {
    this.#places = [placeIn(agentDir, "global")];
    if (projectDir !== undefined) this.#places.push(placeIn(join(projectDir, ".pi"), "project"));
  }

  place(scope: Scope): SettingsPlace {
    const place = this.#places.find((each) => each.scope === scope);
    if (!place) throw new SettingsError("There is no project here.");
    return place;
  }

  /** The same object until a file changes. With no change it costs a few stats, and it never throws. */
  current(): ResolvedSettings {
    const stamp = this.#places.map(({ path, ds4Path }) => stampOf(path) || `ds4 ${stampOf(ds4Path)}`).join("\n");
    if (this.#last?.stamp === stamp) return this.#last.resolved;
    const files = this.#places.map(readPlace);
    const last = this.#last?.resolved;
    const resolved = last && JSON.stringify(last.files) === JSON.stringify(files) ? last : resolveSettings(files);
    // A failure to read may pass without the file changing, so it is tried again on each call.
    const failed = files.some(({ content }) => content.kind === "unreadable");
    this.#last = { stamp: failed ? undefined : stamp, resolved };
    return resolved;
  }
}

function placeIn(folder: string, scope: Scope): SettingsPlace {
  return { scope, path: join(folder, "plimsoll.json"), ds4Path: join(folder, "ds4-context.json") };
}

function readPlace({ scope, path, ds4Path }: SettingsPlace): SettingsFile {
  if (stampOf(path) !== ABSENT) return { scope, path, fromDs4: false, content: contentOf(path) };
  if (stampOf(ds4Path) !== ABSENT) return { scope, path: ds4Path, fromDs4: true, content: contentOf(ds4Path) };
  return { scope, path, fromDs4: false, content: { kind: "absent" } };
}

/** Changes when the file does. A link that leads nowhere is not absent: it stands for settings that we cannot see. */
function stampOf(path: string): string {
  try {
    const entry = lstatSync(path, { throwIfNoEntry: false });
    if (!entry) return ABSENT;
    const { ino, size, mtimeMs, ctimeMs } = entry.isSymbolicLink() ? statSync(path) : entry;
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch (error) {
    return codeOf(error) === "ENOTDIR" ? ABSENT : "unreadable";
  }
}

const CAUSES: Record<string, string> = {
  ENOENT: "it is a link to a file that does not exist",
  EACCES: "permission is denied",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not saved as UTF-8",
};

function contentOf(path: string): SettingsFile["content"] {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return { kind: "unreadable", cause: "it is not a file" };
    if (stats.size > MAX_SETTINGS_BYTES) {
      return { kind: "unreadable", cause: `it is larger than ${MAX_SETTINGS_BYTES / 1024} KB` };
    }
    return { kind: "text", text: new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)) };
  } catch (error) {
    return { kind: "unreadable", cause: CAUSES[codeOf(error)] ?? String(error) };
  }
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "";
}
