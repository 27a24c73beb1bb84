import type { ContentKind, TokensByKind } from "@plimsoll/core/history/content-kind";

/** In stacking order. The renderer imports only types, so the compiler is what keeps this complete. */
export const KIND_LABELS: Record<ContentKind, string> = {
  system: "System prompt",
  toolDefinitions: "Tool definitions",
  pins: "Pins and memory",
  summary: "Summaries",
  workingSet: "Working set",
  user: "User",
  assistant: "Assistant",
  thinking: "Thinking",
  toolCall: "Tool calls",
  toolResult: "Tool results",
  other: "Other",
};

export const KINDS = Object.keys(KIND_LABELS) as ContentKind[];

export function kindColor(kind: ContentKind): string {
  return `var(--kind-${kind})`;
}

/** The kinds that have tokens, in stacking order. */
export function kindShares(byKind: TokensByKind): { kind: ContentKind; tokens: number }[] {
  return KINDS.map((kind) => ({ kind, tokens: byKind[kind] ?? 0 })).filter(({ tokens }) => tokens > 0);
}
