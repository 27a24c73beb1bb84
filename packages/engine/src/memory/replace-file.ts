import { closeSync, fsyncSync, openSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/**
 * For the holder of a file's lock. The draft has a fixed name, so the next rewrite takes over one that a kill left
 * behind, and no stray copy keeps text that was removed since.
 */
export function replaceFile(path: string, text: string): void {
  const draft = `${path}.draft`;
  writeFileSync(draft, text, { mode: 0o600, flush: true });
  renameSync(draft, path);
  syncFolderOf(path);
}

/** A new name outlasts a power cut only once its folder is synced. Windows cannot open a folder. */
export function syncFolderOf(path: string): void {
  if (process.platform === "win32") return;
  const folder = openSync(dirname(path), "r");
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}
