import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import * as z from "zod";

/** The `customType` of the entry that says whose a session is. It is a file format. */
export const BINDING_ENTRY = "plimsoll-individual";

const bindingSchema = z.object({
  v: z.literal(1),
  id: z.string(),
  key: z.string(),
  /** Messages from before this time were not said to the individual. */
  since: z.number(),
});

export type Binding = z.output<typeof bindingSchema>;

/** The first one holds for good. */
export function bindingIn(entries: readonly SessionEntry[]): Binding | undefined {
  const entry = entries.find((each) => each.type === "custom" && each.customType === BINDING_ENTRY);
  if (entry?.type !== "custom") return undefined;
  const { data } = bindingSchema.safeParse(entry.data);
  if (!data) throw new Error("The entry that names this session's individual is damaged, or is a later release's.");
  return data;
}
