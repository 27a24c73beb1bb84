/**
 * <root>/manifest.json
 * <root>/individuals/<key>/identity.json, memory.jsonl and growth.jsonl
 */

import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { withFileLock } from "../memory/file-lock.ts";
import { replaceFile } from "../memory/replace-file.ts";

const ROOT_FORMAT = "plimsoll-persona-v1";
const MANIFEST = "manifest.json";
const V1_MARKERS = ["entries", "topics", "dreams", "index.json", "index.md", "state.json", "write-observations.json"];

const manifestSchema = z.object({ format: z.literal(ROOT_FORMAT) });

export class RootRefusal extends Error {
  readonly code: "LEGACY_MIGRATION_REQUIRED" | "MIXED_MEMORY_ROOT" | "UNKNOWN_FORMAT";

  constructor(code: RootRefusal["code"], message: string) {
    super(`${message} (${code})`);
    this.code = code;
  }
}

/** Whether a root has been set up. It only reads, and throws if the folder is not ours to write in. */
export function checkRoot(root: string): boolean {
  const names = existsSync(root) ? readdirSync(root) : [];
  const markers = V1_MARKERS.filter((name) => names.includes(name)).join(", ");
  const hasManifest = names.includes(MANIFEST);
  if (markers && hasManifest) {
    throw new RootRefusal(
      "MIXED_MEMORY_ROOT",
      `${root} has Whale Soul V1's ${markers} beside a manifest. Move them out.`,
    );
  }
  if (markers) {
    const advice = "Migrate it into a separate root with `plimsoll persona`, and set persona.root to that.";
    throw new RootRefusal("LEGACY_MIGRATION_REQUIRED", `${root} holds Whale Soul V1's ${markers}. ${advice}`);
  }
  if (hasManifest) readStored(join(root, MANIFEST), manifestSchema);
  return hasManifest;
}

export function prepareRoot(root: string): void {
  if (!checkRoot(root)) createOnce(root, MANIFEST, { format: ROOT_FORMAT });
}

/** Of two processes that create a file at once, one wins. It is there whole or not at all. */
export function createOnce(folder: string, name: string, value: object): void {
  const path = join(folder, name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  withFileLock(path, () => existsSync(path) || replaceFile(path, `${JSON.stringify(value, null, 2)}\n`));
}

export function readStored<Stored>(path: string, schema: z.ZodType<Stored>): Stored {
  const text = new TextDecoder().decode(readFileSync(path));
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new RootRefusal("UNKNOWN_FORMAT", `${path} is damaged, or is another program's or a later release's.`);
  }
}
