/** What Pi, at its default settings and with no extension, does with a context on a model with a given window. */

import { sum } from "../usage/apportion.ts";

/** Pi keeps 20,000 tokens, which it counts as four characters each. In code that is well over 20,000 real ones. */
const KEPT_CHARACTERS = 80_000;

/** Pi's summariser is shown this many characters of each tool result. */
const SUMMARISED_RESULT = 2000;

/** Pi takes this off the window before it works out the reply's room. */
const OUTPUT_MARGIN = 4096;

/** A message of the context, sized for the new model. */
export interface HeldMessage {
  role: "system" | "toolResult" | "other";
  tokens: number;
  characters: number;
}

export interface StockForecast<Held> {
  /** `failed` means that the request for a summary is itself too large, so the context stays as it is. */
  compaction: "none" | "made" | "failed";
  /** What Pi tries to summarise, and the size of its request for that. */
  summarised: Held[];
  summaryRequest: number;
  /** The request, less any new summary, whose size cannot be known. */
  tokens: number;
  failure: "overflow" | "outputLimit" | undefined;
}

/**
 * `reported` is the size that Pi believes the context has: what the last model reported, and the text since. It is
 * `stale` straight after a compaction, when Pi goes by the text and does not compact again.
 */
export function forecastStockPi<Held extends HeldMessage>(
  context: readonly Held[],
  reported: number | "stale",
  { window, reserve }: { window: number; reserve: number },
): StockForecast<Held> {
  const whole = sum(context.map(({ tokens }) => tokens));
  const counted = reported === "stale" ? whole : reported;
  const summarised = reported !== "stale" && Math.max(counted, whole) > window - reserve ? olderThanKept(context) : [];
  const summaryRequest = sum(
    summarised.map(({ role, tokens, characters }) =>
      role === "toolResult" && characters > SUMMARISED_RESULT
        ? Math.round((tokens * SUMMARISED_RESULT) / characters)
        : tokens,
    ),
  );
  const compaction = summarised.length === 0 ? "none" : summaryRequest > window ? "failed" : "made";
  const tokens = compaction === "made" ? whole - sum(summarised.map((held) => held.tokens)) : whole;
  const room = window - (compaction === "made" ? tokens : counted) - OUTPUT_MARGIN;
  const failure = tokens > window ? "overflow" : room <= 1 ? "outputLimit" : undefined;
  return { compaction, summarised, summaryRequest, tokens, failure };
}

/** Pi never cuts between a call and its result, and keeps the system prompt. */
function olderThanKept<Held extends HeldMessage>(context: readonly Held[]): Held[] {
  const messages = context.filter(({ role }) => role !== "system");
  let kept = 0;
  const reached = messages.findLastIndex(({ characters }) => {
    kept += characters;
    return kept >= KEPT_CHARACTERS;
  });
  if (reached <= 0) return [];
  const next = messages.findIndex(({ role }, index) => index >= reached && role !== "toolResult");
  return messages.slice(0, Math.max(0, next >= 0 ? next : messages.findLastIndex(({ role }) => role !== "toolResult")));
}
