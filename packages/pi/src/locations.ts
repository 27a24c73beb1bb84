/** Where Pi keeps its settings and sessions. */

import { type Dirent, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { agentDir, expand, processSurroundings, type Surroundings } from "@plimsoll/engine/storage/agent-dir";
import { parse } from "jsonc-parser";
import { asFields, asText, type Fields } from "./session/fields.ts";

/** Deep enough for sub-agents' folders below a project's, and a bound on opening a whole disk by mistake. */
const MAX_DEPTH = 6;

export { agentDir, expand, processSurroundings, type Surroundings };

/**
 * Every folder that Pi may have written sessions to, whether or not it exists. One setting outranks another in Pi, but
 * older sessions stay where they were, so all count. `projects` are the working directories of known sessions.
 */
export function sessionFolders(
  projects: Iterable<string> = [],
  around: Surroundings = processSurroundings(),
): string[] {
  const agent = agentDir(around);
  const everywhere = [around.env.PI_CODING_AGENT_SESSION_DIR, sessionDirIn(agent)];
  const folders = new Set([join(agent, "sessions")]);
  for (const project of new Set([around.cwd, ...projects])) {
    if (!isAbsolute(project)) continue;
    for (const setting of [...everywhere, sessionDirIn(join(project, ".pi"))]) {
      if (setting) folders.add(resolve(project, expand(setting, around.home)));
    }
  }
  return [...folders];
}

export interface SessionFile {
  /** With links resolved, so that a file reached in two ways is listed once. */
  path: string;
  size: number;
  modifiedAt: number;
}

/** The `.jsonl` files in or below some folders, and any file named outright, by path. Skips what cannot be listed. */
export function listSessionFiles(sources: Iterable<string>): SessionFile[] {
  const files = new Map<string, SessionFile>();
  const seenFolders = new Set<string>();
  const pending = [...sources].map((path) => ({ path, depth: 0, resolved: false }));
  for (const { path: given, depth, resolved } of pending) {
    const path = resolved ? given : unlessUnreadable(() => realpathSync.native(given));
    const stats: Stats | null = path === null ? null : unlessUnreadable(() => statSync(path));
    if (path === null || stats === null) continue;
    if (stats.isFile() && (depth === 0 || given.endsWith(".jsonl"))) {
      files.set(path, { path, size: stats.size, modifiedAt: stats.mtimeMs });
    } else if (stats.isDirectory() && depth < MAX_DEPTH && !seenFolders.has(path)) {
      seenFolders.add(path);
      for (const child of unlessUnreadable(() => readdirSync(path, { withFileTypes: true })) ?? []) {
        if (!mayHoldSessions(child)) continue;
        pending.push({ path: join(path, child.name), depth: depth + 1, resolved: !child.isSymbolicLink() });
      }
    }
  }
  return [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** One of Pi's JSON files, which may have comments. Empty if it is absent or unreadable. */
export function readPiJson(path: string): Fields {
  return asFields(unlessUnreadable(() => parse(readFileSync(path, "utf8").trim())));
}

function mayHoldSessions(child: Dirent): boolean {
  // `._name.jsonl` is the metadata that macOS leaves beside a copied file.
  if (child.isFile()) return child.name.endsWith(".jsonl") && !child.name.startsWith("._");
  return child.name !== "node_modules" && child.name !== ".git";
}

function sessionDirIn(folder: string): string {
  return asText(readPiJson(join(folder, "settings.json")).sessionDir);
}

function unlessUnreadable<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch {
    return null;
  }
}
