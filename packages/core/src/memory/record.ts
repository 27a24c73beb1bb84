/**
 * What the user has stored. These schemas are a file format: a later release may add a kind, a value or an optional
 * field, and must never change or drop one.
 */

import * as z from "zod";
import { PRIVACY_LEVELS } from "../config/schema.ts";
import { evidenceFields, traitFields } from "../persona/stored.ts";

export const idSchema = z.string().min(1).max(200);
/** Epoch milliseconds, within what a `Date` can hold. */
export const timeSchema = z.number().min(0).max(8.64e15);

export const scopeSchema = z.discriminatedUnion("kind", [
  /** Every branch of the session that holds its event, or that its event names. */
  z.object({ kind: z.literal("session") }),
  /** Wherever that entry is an ancestor of the leaf. */
  z.object({ kind: z.literal("branch"), entryId: idSchema }),
  z.object({ kind: z.literal("project"), path: z.string().min(1) }),
  /** Every session that reads the journal that holds its event. */
  z.object({ kind: z.literal("individual") }),
]);

/** Where a revision's words come from. */
export const sourceSchema = z.object({
  /** Whose words they are. Only `user` may be presented as a quotation of the user. */
  speaker: z.enum(["user", "agent", "host", "unknown"]),
  via: z.enum(["command", "tool", "inspector", "cli", "reflection", "ds4", "migration"]),
  sessionId: idSchema.optional(),
  entryId: idSchema.optional(),
  file: z.string().optional(),
  /** The words as they stood there, if the text differs from them. */
  quote: z.string().optional(),
});

export const FACT_TYPES = ["fact", "preference", "episode", "boundary", "temporary"] as const;

const common = {
  text: z.string().min(1),
  level: z.enum(PRIVACY_LEVELS).optional(),
  validFrom: timeSchema.optional(),
  /** From then on it counts as expired. For an agreement, its deadline. */
  validUntil: timeSchema.optional(),
};

const bindingSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("todo"), sessionId: idSchema, item: z.string().min(1), entryId: idSchema }),
  z.object({ kind: z.literal("command"), sessionId: idSchema, command: z.string().min(1) }),
]);

/** What one revision says. A record keeps its kind. */
export const contentSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("pin"), ...common }),
  z.object({
    kind: z.literal("fact"),
    ...common,
    type: z.enum(FACT_TYPES),
    /** What it is about. A scope has one lasting fact for each. */
    key: z.string().min(1).optional(),
    title: z.string().optional(),
    tags: z.array(z.string()).optional(),
    detail: z.string().optional(),
    /** Whom it concerns, if not its speaker. */
    subject: z.string().optional(),
    /** The user wrote or edited it by hand, so it never changes without their confirmation. */
    protected: z.boolean().optional(),
  }),
  z.object({ kind: z.literal("agreement"), ...common, binding: bindingSchema.optional() }),
  z.object({ kind: z.literal("evidence"), ...common, ...evidenceFields }),
  z.object({ kind: z.literal("trait"), ...common, ...traitFields }),
]);

export const STATUSES = [
  "active",
  "unpinned",
  "invalid",
  "expired",
  /** Another record took its place. A correction is a revision, and leaves the record active. */
  "superseded",
  /** Shelved: found only when asked for. */
  "archived",
  "fulfilled",
  "cancelled",
] as const;

export type Scope = z.output<typeof scopeSchema>;
export type Source = z.output<typeof sourceSchema>;
export type Content = z.output<typeof contentSchema>;
export type Kind = Content["kind"];
export type Binding = z.output<typeof bindingSchema>;
export type Status = (typeof STATUSES)[number];
export type Party = "user" | "agent";

export interface Revision<Said extends Content = Content> {
  /** The event that made it. Unlike its number, this is the same whichever other events are read. */
  eventId: string;
  at: number;
  content: Said;
  sources: Source[];
}

export interface MemoryRecord<Said extends Content = Content> {
  id: string;
  scope: Scope;
  /** The latest revision's. */
  content: Said;
  /** Oldest first. A revision's number is its position + 1. */
  revisions: Revision<Said>[];
  status: Status;
  /** Why it has that status. For a fulfilled agreement, what was seen. */
  reason?: string;
  supersededBy?: string;
  /** For an agreement: who has accepted its present terms. */
  acceptedBy: Party[];
  changedAt: number;
}

export type RecordOf<Wanted extends Kind> = MemoryRecord<Extract<Content, { kind: Wanted }>>;

export function isKind<Wanted extends Kind>(record: MemoryRecord, kind: Wanted): record is RecordOf<Wanted> {
  return record.content.kind === kind;
}

export function latestRevision(record: MemoryRecord): Revision {
  return record.revisions.at(-1) as Revision;
}

/** A status, with what the clock and an agreement's acceptances add to it. */
export type State = Status | "pending" | "proposed" | "open";

export function stateOf({ status, content, acceptedBy }: MemoryRecord, now: number): State {
  if (status !== "active") return status;
  if (content.validUntil !== undefined && now >= content.validUntil) return "expired";
  if (content.validFrom !== undefined && now < content.validFrom) return "pending";
  if (content.kind !== "agreement") return "active";
  return acceptedBy.includes("user") && acceptedBy.includes("agent") ? "open" : "proposed";
}

export function isInForce(record: MemoryRecord, now: number): boolean {
  const state = stateOf(record, now);
  return state === "active" || state === "open";
}
