import type { ModelView } from "@plimsoll/inspector/api/session-views";

/** What a prompt leaves of the window. A prompt that runs into the reserve shrinks it. */
export function headroomOf(tokens: number, model: ModelView): { free: number; reserve: number } {
  const left = Math.max(0, (model.contextWindow ?? 0) - tokens);
  const reserve = Math.min(model.reserve, left);
  return { free: left - reserve, reserve };
}

/** How many times the branch's largest prompt a window may be before the bar is cut, and how much the bar then spans. */
const CUT = { above: 5, at: 1.5 };

/** The tokens at which the bar is cut short, so that prompts far below their window are more than a sliver. */
export function cutOf(peak: number, { contextWindow }: ModelView): number | undefined {
  return contextWindow !== null && peak > 0 && contextWindow > peak * CUT.above ? peak * CUT.at : undefined;
}
