/** What a request is made of, in stacking order. Each kind has one colour on every screen. */
export const CONTENT_KINDS = [
  "system",
  "toolDefinitions",
  "pins",
  "summary",
  "workingSet",
  "user",
  "assistant",
  "thinking",
  "toolCall",
  "toolResult",
  "other",
] as const;

export type ContentKind = (typeof CONTENT_KINDS)[number];

/** Tokens for each kind that is present. */
export type TokensByKind = Partial<Record<ContentKind, number>>;
