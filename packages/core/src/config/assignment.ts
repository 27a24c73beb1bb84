import type { z } from "zod";
import { type Settings, settingsSchema } from "./schema.ts";
import { hasMembers, isRecord, type KeyPath, keyOf, schemaAt, shapeAt } from "./shape.ts";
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

/** One assignment for each value inside a section or a map. */
export function leavesOf({ path, value }: Assignment): Assignment[] {
  const shape = shapeAt(path);
  if (!shape || !hasMembers(shape) || !isRecord(value)) return [{ path, value }];
  return Object.entries(value).flatMap(([name, member]) => leavesOf({ path: [...path, name], value: member }));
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
