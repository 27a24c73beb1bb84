import { PRIVACY_LEVELS } from "@plimsoll/core/config/schema";
import type { PrivacyNote } from "@plimsoll/core/privacy/provenance";
import type { Entry } from "./entry.ts";
import { asFields, asList, asText } from "./fields.ts";

/** The `customType` of the entries that hold them. */
export const PRIVACY_NOTE = "plimsoll-privacy";

/** A note can only let text out, so one that cannot be read counts for nothing. */
export function privacyNoteOf(entry: Entry): PrivacyNote | undefined {
  if (entry.type !== "custom" || entry.customType !== PRIVACY_NOTE) return undefined;
  const { kind, id, ids, allowed, held } = asFields(entry.raw.data);
  if (kind === "released") return { kind, ids: asList(ids).map((each) => asText(each)) };
  const level = PRIVACY_LEVELS.find((each) => each === held);
  if (kind !== "summary" || !level || !Array.isArray(allowed)) return undefined;
  return { kind, id: asText(id), allowed: PRIVACY_LEVELS.filter((each) => allowed.includes(each)), held: level };
}
