import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { readV1Root } from "@plimsoll/engine/whale-soul/v1-root";
import { type MemoryHome, personaPlace } from "./journals.ts";
import { type Import, importContents } from "./transfer.ts";

export interface Migration extends Import {
  snapshot: string;
  warnings: string[];
}

/** Copies a Whale Soul V1 root's entries into an individual's memory. Only a preview's `snapshot` applies it. */
export function migrateV1(home: MemoryHome, source: string, snapshot: string | undefined): Migration {
  const { root, key } = personaPlace(home);
  const [from, to] = [source, root].map((path) => join(realPath(resolve(path)), sep)) as [string, string];
  if (from.startsWith(to) || to.startsWith(from)) {
    throw new Error(`${source} overlaps the root ${root}, and is never altered. Name a separate one with --root.`);
  }
  const v1 = readV1Root(source);
  if (snapshot !== undefined && snapshot !== v1.snapshot) {
    throw new Error(
      `${source} has changed since the preview, so nothing was imported. Preview again. (SOURCE_CHANGED)`,
    );
  }
  const individual = { key, memory: v1.events, growth: [] };
  const result = importContents(home, { shared: [], individual }, snapshot !== undefined);
  return { ...result, snapshot: v1.snapshot, warnings: v1.warnings };
}

/** With links resolved, as far as it exists. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}
