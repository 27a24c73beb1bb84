import * as z from "zod";
import { reflectionFields } from "../persona/stored.ts";
import { contentSchema, idSchema, STATUSES, scopeSchema, sourceSchema, timeSchema } from "./record.ts";

/** It rises only for a change that an earlier release would misread. An event that it does not know, it skips. */
export const EVENT_VERSION = 1;

const common = {
  v: z.literal(EVENT_VERSION),
  /** An event that is read twice, as from a fork and its parent, counts once. */
  id: idSchema,
  at: timeSchema,
  /**
   * In a journal: the session that it is meant for, and so for forks of it made later. A fork repeats its parent's
   * records, so set this on any change to a record of session or branch scope but a removal.
   */
  session: idSchema.optional(),
  /** The project of that session. Sessions that the user names may have the same id in several. */
  project: z.string().optional(),
};

const said = { target: idSchema, content: contentSchema, sources: z.array(sourceSchema) };

export const eventSchema = z.discriminatedUnion("op", [
  z.object({ ...common, op: z.literal("add"), ...said, scope: scopeSchema }),
  /** It also makes the record active again, and an agreement must be accepted anew. */
  z.object({ ...common, op: z.literal("revise"), ...said }),
  z.object({
    ...common,
    op: z.literal("status"),
    target: idSchema,
    status: z.enum(STATUSES),
    reason: z.string().optional(),
    supersededBy: idSchema.optional(),
  }),
  z.object({ ...common, op: z.literal("accept"), target: idSchema, by: z.enum(["user", "agent"]) }),
  /** The tombstone. It holds no text, and voids every event of its target, wherever and whenever that was written. */
  z.object({ ...common, op: z.literal("remove"), target: idSchema }),
  /** Whether the session `target` may lend its project's records to other sessions. */
  z.object({ ...common, op: z.literal("source"), target: idSchema, excluded: z.boolean() }),
  /** In a growth journal. Its target is an id of its own, and no record. */
  z.object({ ...common, op: z.literal("reflect"), target: idSchema, ...reflectionFields }),
]);

export type MemoryEvent = z.output<typeof eventSchema>;

type Unstamped<Event> = Event extends MemoryEvent ? Omit<Event, "v" | "id" | "at"> : never;

/** An event that is yet to be given its id and time. */
export type Change = Unstamped<MemoryEvent>;

/** Why stored data is no event: a later release wrote it, or it is damaged. */
export type Unreadable = "newer" | "damaged";

export function parseEvent(stored: unknown): MemoryEvent | Unreadable {
  const { data } = eventSchema.safeParse(stored);
  if (data) return data;
  const version = (stored as { v?: unknown } | null | undefined)?.v;
  return typeof version === "number" && version > EVENT_VERSION ? "newer" : "damaged";
}
