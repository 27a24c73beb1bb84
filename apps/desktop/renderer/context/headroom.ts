import type { ModelView } from "@plimsoll/inspector/api/session-views";

/** What a prompt leaves of the window. A prompt that runs into the reserve shrinks it. */
export function headroomOf(tokens: number, model: ModelView): { free: number; reserve: number } {
  const left = Math.max(0, (model.contextWindow ?? 0) - tokens);
  const reserve = Math.min(model.reserve, left);
  return { free: left - reserve, reserve };
}
