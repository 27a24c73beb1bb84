import { parseJson } from "./parse-json.ts";

export interface Replacement {
  oldText: string;
  newText: string;
}

/** The replacements that an edit call asks for, in any of the forms that models write and Pi accepts. */
export function replacementsOf(args: Record<string, unknown>): Replacement[] {
  const edits = typeof args.edits === "string" ? parseJson(args.edits) : args.edits;
  return [edits, args].flat().filter(isReplacement);
}

function isReplacement(value: unknown): value is Replacement {
  const { oldText, newText } = (value ?? {}) as Partial<Replacement>;
  return typeof oldText === "string" && typeof newText === "string";
}
