/** Reads a Whale Soul V1 root. Nothing here writes. */

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { MemoryEvent } from "@plimsoll/core/memory/event";
import { counted } from "@plimsoll/core/usage/figures";
import { type EntryFiles, translateEntry } from "./v1-entry.ts";

/** The folders that hold entries. Where two have the same file of an entry, the first counts. */
const SHELVES = ["entries", "cold", "quarantine"];
const ENTRY_FILES = ["meta.json", "gist.md", "detail.md", "raw.jsonl"];
const LEFT_BEHIND = { assets: "Plimsoll stores no images", dreams: "diaries are not evidence" };

export interface V1Root {
  /** Differs after any change to what would be migrated. */
  snapshot: string;
  /** The same for the same source, ids included, so a second migration adds nothing. */
  events: MemoryEvent[];
  warnings: string[];
}

export function readV1Root(root: string): V1Root {
  if (existsSync(join(root, "manifest.json"))) {
    throw new Error(`${root} has a manifest.json, so it is from a later Whale Soul than V1.`);
  }
  if (!existsSync(join(root, "entries"))) {
    throw new Error(`${root} is not a Whale Soul V1 root: it has no entries folder.`);
  }
  const hash = createHash("sha256");
  const entries = new Map<string, EntryFiles>();
  for (const shelf of SHELVES.filter((name) => namesIn(root, "folder", SHELVES).includes(name))) {
    for (const name of namesIn(join(root, shelf), "folder")) {
      const files = entries.get(name) ?? new Map();
      for (const file of namesIn(join(root, shelf, name), "file", ENTRY_FILES)) {
        const bytes = readFileSync(join(root, shelf, name, file));
        hash.update(`${shelf}/${name}/${file} ${bytes.length}\n`).update(bytes);
        if (!files.has(file)) files.set(file, new TextDecoder().decode(bytes));
      }
      entries.set(name, files);
    }
  }
  const quarantined = new Set(existsSync(join(root, "quarantine")) ? readdirSync(join(root, "quarantine")) : []);
  const translated = [...entries].map(([id, files]) => translateEntry(id, files, quarantined.has(id)));
  return {
    snapshot: hash.digest("hex").slice(0, 16),
    events: translated.flatMap(({ events }) => events),
    warnings: [...translated.flatMap(({ warnings }) => warnings), ...leftBehind(root)],
  };
}

/** A link could lead out of the root, and bring a stranger's file into memory. */
function namesIn(folder: string, kind: "file" | "folder", wanted?: readonly string[]): string[] {
  const children = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => wanted?.includes(name) ?? true);
  const link = children.find((child) => child.isSymbolicLink());
  if (link) throw new Error(`${join(folder, link.name)} is a symbolic link. Replace it with a copy, and try again.`);
  return children
    .flatMap((child) => ((kind === "file" ? child.isFile() : child.isDirectory()) ? child.name : []))
    .sort();
}

function leftBehind(root: string): string[] {
  return Object.entries(LEFT_BEHIND).flatMap(([folder, why]) => {
    const count = existsSync(join(root, folder)) ? readdirSync(join(root, folder)).length : 0;
    return count > 0 ? `${folder}/ (${counted(count, "file")}) stays in the source: ${why}.` : [];
  });
}
