/** What growth adds to memory's records and events. It is a file format too: add to it, and never change it. */

import * as z from "zod";

export const DIMENSIONS = [
  "comfort_style",
  "communication_habit",
  "initiative_style",
  "personal_preference",
  "ritual",
  "work_habit",
] as const;

export type Dimension = (typeof DIMENSIONS)[number];

const ids = z.array(z.string().min(1));
/** A place in the count of the individual's reflection passes. */
const pass = z.int().min(0);

/** The `text` of evidence is the user's own words, and its source names their session and entry. */
export const evidenceFields = {
  /** The message that it comes from, named alike in every fork. One message is one event. */
  event: z.string().min(1),
  saidAt: z.number(),
  /** The part of those words that names the agent's choice. */
  choice: z.string().min(1),
  result: z.enum(["good", "bad"]),
  pass,
};

/** The `text` of a trait is the habit itself. */
export const traitFields = {
  dimension: z.string().min(1),
  /** When the habit applies. */
  situation: z.string().min(1),
  stage: z.enum(["candidate", "stable", "disputed", "retired"]),
  confidence: z.number().min(0).max(1),
  /** The evidence for it and against it, by record id. */
  supports: ids,
  opposes: ids,
  /** The pass that proposed it. */
  pass,
  /** The core that it was last judged against, as `name@version`. */
  core: z.string().min(1),
  /** Why it does not fit that core. It is then kept, but not loaded. */
  misfit: z.string().optional(),
};

/** One reflection. It holds no words, so maturity outlasts the removal of any record. */
export const reflectionFields = {
  sessionId: z.string().min(1),
  /** The messages that it read, which are never read again. */
  read: ids,
  /** Those of them that count towards maturity. */
  meaningful: ids,
  /** Whether it found evidence of growth. Only then is it a pass. */
  isPass: z.boolean(),
};
