import { type Assignment, assign, checkedLeaves, SettingsError, unknownKey } from "./assignment.ts";
import { type ReadDocument, readDocument } from "./document.ts";
import { admit, ds4OnlyKeys, resolveSettings, type SettingsFile } from "./layers.ts";
import { isWithin, type KeyPath, shapeAt } from "./shape.ts";
import { withoutKey, withValue } from "./text-edits.ts";

export type Change = ({ kind: "set" } & Assignment) | { kind: "unset"; path: KeyPath };

/**
 * The text to save for a change to `file`, which is laid over the files `below`. DS4's file is carried over, less the
 * keys that mean nothing here. Throws a `SettingsError` if the change would not apply, or the file cannot be parsed.
 */
export function changedText(file: SettingsFile, below: SettingsFile[], change: Change): string {
  const { text: original, document } = readToChange(file);
  const dropped = file.fromDs4 ? [["$schema"], ...ds4OnlyKeys(document)] : [];
  const text = dropped.reduce(withoutKey, original);
  const written = pathsIn(document).filter((path) => isWithin(path, change.path));
  if (change.kind === "unset") {
    if (!shapeAt(change.path) && written.length === 0) throw new SettingsError(unknownKey(change.path));
    return withoutKey(text, change.path);
  }

  const leaves = checkedLeaves(change);
  const base = resolveSettings(below).settings;
  for (const leaf of leaves) {
    const { refusal } = admit(base, file.scope, leaf);
    if (refusal) throw new SettingsError(refusal);
  }
  assign(resolveSettings([...below, file]).settings, leaves);
  const replaced = written.filter((path) => !leaves.some((leaf) => isWithin(leaf.path, path)));
  return leaves.reduce((sofar, { path, value }) => withValue(sofar, path, value), replaced.reduce(withoutKey, text));
}

/** Every key that a file holds, whether or not it applies. */
export function writtenKeys({ content }: SettingsFile): KeyPath[] {
  const document = content.kind === "text" ? readDocument(content.text) : content;
  return document.kind === "read" ? pathsIn(document) : [];
}

function pathsIn({ values, mistakes }: ReadDocument): KeyPath[] {
  return [...values, ...mistakes].map(({ path }) => path);
}

function readToChange({ path, content }: SettingsFile): { text: string; document: ReadDocument } {
  const text = content.kind === "text" ? content.text : "";
  const document = content.kind === "unreadable" ? content : readDocument(text);
  if (document.kind === "read") return { text, document };
  throw new SettingsError(`Nothing was saved, because ${path} cannot be read: ${document.cause}. Fix it first.`);
}
