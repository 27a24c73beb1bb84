/** An export: one JSON file that names its format and carries a checksum of its contents. */

import { createHash } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { eventSchema } from "@plimsoll/core/memory/event";
import { timeSchema } from "@plimsoll/core/memory/record";
import * as z from "zod";
import { identitySchema } from "../persona/individual.ts";

const EXPORT_FORMAT = "plimsoll-export-v1";

const MOST_BYTES = 500_000_000;

const events = z.array(eventSchema);

const contentsSchema = z.object({
  exportedAt: timeSchema,
  /** Events for the journal that every session reads. Tombstones are among them. */
  shared: events,
  individual: z.object({ key: z.string(), identity: identitySchema, memory: events, growth: events }).optional(),
});

export type ExportContents = z.output<typeof contentsSchema>;

const fileSchema = z.object({ format: z.string(), sha256: z.unknown(), contents: z.unknown() }).partial();

/** Of the value and not of the file's bytes, so that an editor's line endings or indentation do no harm. */
function checksumOf(contents: unknown): string {
  return createHash("sha256")
    .update(JSON.stringify(contents ?? null))
    .digest("hex");
}

export function exportText(contents: ExportContents): string {
  return `${JSON.stringify({ format: EXPORT_FORMAT, sha256: checksumOf(contents), contents })}\n`;
}

export function writeExport(path: string, contents: ExportContents): void {
  try {
    writeFileSync(path, exportText(contents), { flag: "wx", mode: 0o600, flush: true });
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === "ENOENT") throw new Error(`There is no folder ${dirname(resolve(path))}.`, { cause });
    if (code !== "EEXIST") throw cause;
    throw new Error(`${path} already exists, and an export never overwrites. Choose another name.`, { cause });
  }
}

export function readExport(path: string): ExportContents {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Error(`There is no file "${path}".`);
  if (stats.size > MOST_BYTES) throw new Error(`${path} is over 500 MB, which is more than can be imported.`);
  const { format, sha256, contents } = fileSchema.safeParse(jsonIn(path)).data ?? {};
  if (!format?.startsWith("plimsoll-export-")) throw new Error(`${path} is not an export of Plimsoll's.`);
  const later = `${path} is from a later Plimsoll (${format}). Update, and import it again.`;
  if (format !== EXPORT_FORMAT) throw new Error(later);
  if (sha256 !== checksumOf(contents)) throw new Error(`${path} was edited or damaged: its checksum does not match.`);
  const { data } = contentsSchema.safeParse(contents);
  if (!data) throw new Error(later);
  return data;
}

function jsonIn(path: string): unknown {
  const text = new TextDecoder().decode(readFileSync(path));
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Error(`${path} is not JSON in UTF-8. If it is an export, it was cut short or saved in another way.`, {
      cause,
    });
  }
}
