import { randomUUID } from "node:crypto";
import { chmodSync, chownSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";

export interface WholeFileOptions {
  /** By default that of the file replaced. */
  mode?: number;
  /** False for a cache, which need not wait for the disk. */
  flush?: boolean;
}

/**
 * Replaces a file, or what its link leads to, wholly or not at all. write-file-atomic will not do: on a full disk it
 * takes a short write for success, and puts the cut copy in the file's place.
 */
export function writeWhole(path: string, content: string, { mode, flush = true }: WholeFileOptions = {}): void {
  const before = statSync(path, { throwIfNoEntry: false });
  const target = before ? realpathSync(path) : path;
  const draft = `${target}.${randomUUID()}`;
  try {
    writeFileSync(draft, content, { flag: "wx", mode: mode ?? before?.mode, flush });
    // The umask has narrowed it.
    if (before && mode === undefined && statSync(draft).mode !== before.mode) chmodSync(draft, before.mode);
    // Under sudo, the file stays its owner's.
    if (before && before.uid !== 0 && process.getuid?.() === 0) chownSync(draft, before.uid, before.gid);
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    // Without the draft's name, the same fault has the same message each time.
    (error as Error).message = (error as Error).message.replace(`'${draft}' -> `, "").replace(draft, target);
    throw error;
  }
}
