import type { z } from "zod";
import { nearestKey } from "./nearest-key.ts";
import { type Settings, settingsSchema } from "./schema.ts";
import { hasMembers, isRecord, type KeyPath, keyOf, ruleBrokenByName, schemaAt, shapeAt } from "./shape.ts";
import { expectation, quoted } from "./wording.ts";

export interface Assignment {
  path: KeyPath;
  value: unknown;
}

/** A mistake in a key, a value or a file, in words for the user. */
export class SettingsError extends Error {}

/** Checks a value that has no members against the schema. */
export function checkValue(path: KeyPath, value: unknown): { value: unknown } | { fault: string } {
  const shape = shapeAt(path);
  const wording = (issue: z.core.$ZodRawIssue): string | undefined => {
    const faulty = shape?.kind === "list" && issue.path?.length ? shape.item : shape;
    // A limit on length or format is told best in the schema's own words.
    const isPlain = issue.code === "invalid_type" || (faulty?.kind !== "text" && faulty?.kind !== "list");
    return faulty && isPlain ? `must be ${expectation(faulty)}` : undefined;
  };
  const result = schemaAt(path)?.safeParse(value, { error: wording, reportInput: true });
  if (result?.success) return { value: result.data };
  const issue = result?.error.issues[0];
  const subject = issue?.path.length ? `each item of ${keyOf(path)}` : keyOf(path);
  const found = quoted(issue?.input ?? value);
  const isOurs = issue?.message.startsWith("must ");
  return {
    fault: isOurs ? `${subject} ${issue?.message}, not ${found}` : `${subject} cannot be ${found} (${issue?.message})`,
  };
}

export function unknownKey(path: KeyPath, meant = nearestKey(path)): string {
  const rule = ruleBrokenByName(path);
  if (rule) return `${quoted(keyOf(path))} is not a setting: a name in ${keyOf(path.slice(0, -1))} ${rule}.`;
  return `${quoted(keyOf(path))} is not a setting.${meant ? ` Did you mean ${keyOf(meant)}?` : ""}`;
}

/** One checked assignment for each value inside a section or a map. Throws at the first mistake. */
export function checkedLeaves({ path, value }: Assignment): Assignment[] {
  const shape = shapeAt(path);
  if (!shape) throw new SettingsError(unknownKey(path));
  if (hasMembers(shape) && isRecord(value)) {
    return Object.entries(value).flatMap(([name, member]) => checkedLeaves({ path: [...path, name], value: member }));
  }
  const checked = checkValue(path, value);
  if ("fault" in checked) throw new SettingsError(`${checked.fault}.`);
  return [{ path, value: checked.value }];
}

/** As `overlay`, but throws if the values do not go together. */
export function assign(base: Settings, assignments: Assignment[]): Settings {
  const result = overlay(base, assignments);
  if (result.success) return result.data;
  throw new SettingsError(result.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}.`).join(" "));
}

/** `base` with checked values laid over it. Fails only on a rule of the schema that spans several keys. */
export function overlay(base: Settings, assignments: Assignment[]): z.ZodSafeParseResult<Settings> {
  const draft: Record<string, unknown> = structuredClone(base);
  for (const { path, value } of assignments) {
    let holder = draft;
    for (const [depth, name] of path.entries()) {
      if (depth === path.length - 1) holder[name] = structuredClone(value);
      else if (!Object.hasOwn(holder, name) || !isRecord(holder[name])) holder[name] = {};
      holder = holder[name] as Record<string, unknown>;
    }
  }
  return settingsSchema.safeParse(draft);
}
