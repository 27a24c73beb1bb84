/** Plimsoll's entry among the packages in Pi's global settings. */

import { existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { withoutKey, withValue } from "@plimsoll/core/config/text-edits";
import { writeWhole } from "@plimsoll/engine/storage/whole-file";
import { expand, readPiJson } from "./locations.ts";
import { asFields, asText, isFields } from "./session/fields.ts";

const NAME = "plimsoll";
const BOM = "\uFEFF";
const REMOTE = /^(?:npm|git|https?|ssh):/;

export interface Registration {
  file: string;
  /** The entries that load some copy of Plimsoll. `folder` is where a local one leads. */
  copies: { list: List; source: string; folder: string | undefined }[];
  /** The entry that loads the DS4 Context Engine. */
  ds4: string | null;
}

const LISTS = ["packages", "extensions"] as const;
type List = (typeof LISTS)[number];

interface PiSettings {
  file: string;
  text: string;
  lists: Record<List, unknown[]>;
}

export function readRegistration(agentDir: string): Registration {
  return registrationIn(readSettings(agentDir), agentDir);
}

/** Leaves `root` as the one copy that Pi loads, or none. Every other byte of the file stays. Says if it changed. */
export function register(agentDir: string, root: string | null): boolean {
  const settings = readSettings(agentDir);
  const { copies } = registrationIn(settings, agentDir);
  const kept = copies.find(({ list, folder }) => list === "packages" && root !== null && folder === realpathSync(root));
  const bom = settings.text.startsWith(BOM) ? BOM : "";
  let text = settings.text.slice(bom.length);
  for (const list of LISTS) {
    const before = settings.lists[list];
    const keptAt = list === "packages" && kept ? before.findIndex((entry) => sourceOf(entry) === kept.source) : -1;
    const after = before.filter(
      (entry, at) => at === keptAt || !copies.some(({ source }) => source === sourceOf(entry)),
    );
    const added = list === "packages" && root !== null && !kept ? [root] : [];
    if (after.length === before.length && added.length === 0) continue;
    text = after.length + added.length > 0 ? withValue(text, [list], [...after, ...added]) : withoutKey(text, [list]);
  }
  if (bom + text === settings.text) return false;
  mkdirSync(agentDir, { recursive: true, mode: 0o700 });
  writeWhole(settings.file, bom + text);
  return true;
}

/** Pi reads this file as strict JSON. One that it would refuse is not changed. */
function readSettings(agentDir: string): PiSettings {
  const file = join(agentDir, "settings.json");
  try {
    const text = existsSync(file)
      ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file))
      : "";
    const fields: unknown = JSON.parse(text.trim() || "{}");
    if (!isFields(fields)) throw new Error("it does not hold an object");
    const listOf = (list: List): unknown[] => {
      const entries = list in fields ? fields[list] : [];
      if (!Array.isArray(entries)) throw new Error(`"${list}" is not a list`);
      return entries;
    };
    return { file, text, lists: { packages: listOf("packages"), extensions: listOf("extensions") } };
  } catch (cause) {
    throw new Error(`${file} cannot be read as Pi's settings (${(cause as Error).message}). Mend it first.`, { cause });
  }
}

function registrationIn({ file, lists }: PiSettings, agentDir: string): Registration {
  const entries = LISTS.flatMap((list) =>
    lists[list].map(sourceOf).map((source) => ({ list, source, ...identify(source, agentDir) })),
  );
  return {
    file,
    copies: entries.filter(({ name }) => name === NAME),
    ds4: entries.find(({ name }) => name.startsWith("ds4-context"))?.source ?? null,
  };
}

/** An entry is a source, or an object with one and some filters. */
function sourceOf(entry: unknown): string {
  return typeof entry === "string" ? entry : asText(asFields(entry).source);
}

/** A local package is known by its manifest. One that is remote, or whose folder is gone, is known by its last name. */
function identify(source: string, agentDir: string): { name: string; folder: string | undefined } {
  if (REMOTE.test(source)) {
    const name = /^npm:(@?[^@]+)/.exec(source)?.[1] ?? /([^/:@#]+?)(?:\.git)?\/?(?:[@#][^/]*)?$/.exec(source)?.[1];
    return { name: name ?? "", folder: undefined };
  }
  const path = resolve(agentDir, expand(source, homedir()));
  const folder = /[/\\]dist[/\\]extension\.js$/.test(path) ? dirname(dirname(path)) : path;
  if (!existsSync(folder)) return { name: basename(folder), folder };
  return { name: asText(readPiJson(join(folder, "package.json")).name), folder: realpathSync(folder) };
}
