import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { readHeader, readSession } from "@plimsoll/pi/session/read-session";

export function holdsSession(path: string): boolean {
  if (readHeader(path)) return true;
  const { header, cursor } = readSession(path, () => {});
  return Boolean(header ?? cursor.last);
}

/** Throws if a report may not be written there. */
export function checkDestination(out: string): void {
  const stats = statSync(out, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Error(`${out} is not a regular file. Choose another name for the report.`);
  // By its name too, since a damaged session may have no line to know it by.
  const names = stats ? [out, realpathSync(out)] : [out];
  if (names.some((name) => /\.jsonl$/i.test(name)) || (stats && holdsSession(out))) {
    throw new Error(`${out} is a session file, or is named like one. Choose another name for the report.`);
  }
  const folder = dirname(resolve(out));
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`There is no folder ${folder}.`);
  accessSync(folder, constants.W_OK);
}
