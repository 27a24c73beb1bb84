/**
 * A session file is never written, so it keeps words that were removed from memory. This lists the entries that hold
 * them, without the words, so that nothing of ours copies them again.
 */

import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { withFileLock } from "../memory/file-lock.ts";
import { replaceFile } from "../memory/replace-file.ts";

const FORMAT = "plimsoll-withheld-v1";

const entrySchema = z.object({ sessionId: z.string(), id: z.string(), length: z.int() });
const fileSchema = z.object({ format: z.literal(FORMAT), entries: z.array(entrySchema) });

export type WithheldEntry = z.output<typeof entrySchema>;
export type IsWithheld = (entry: { id: string; length: number }) => boolean;

/** The list is in `data/`, since it must outlast the index. */
function listBeside(indexPath: string): string {
  return join(dirname(indexPath), "..", "data", "withheld.json");
}

export function withheldEntries(indexPath: string): WithheldEntry[] {
  const path = listBeside(indexPath);
  if (!existsSync(path)) return [];
  try {
    return fileSchema.parse(JSON.parse(readFileSync(path, "utf8"))).entries;
  } catch (cause) {
    throw new Error(`${path} cannot be read. If you delete it, removed words are indexed again.`, { cause });
  }
}

/** An entry is known by its id and length, which are the same in a fork or a moved file. */
export function withheldTest(indexPath: string): IsWithheld {
  const lengths = Map.groupBy(withheldEntries(indexPath), ({ id }) => id);
  return ({ id, length }) => lengths.get(id)?.some((entry) => entry.length === length) ?? false;
}

export function withhold(indexPath: string, added: readonly WithheldEntry[]): void {
  if (added.length === 0) return;
  const path = listBeside(indexPath);
  withFileLock(path, () => {
    const distinct = new Map([...withheldEntries(indexPath), ...added].map((entry) => [JSON.stringify(entry), entry]));
    replaceFile(path, JSON.stringify({ format: FORMAT, entries: [...distinct.values()] }));
  });
}
