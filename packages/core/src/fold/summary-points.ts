import { outline, pointsOf, pointsWithin } from "../compaction/points.ts";
import { type Branch, handleOf } from "../history/branch.ts";
import { joinLines, quote, sourceOf } from "../history/quote.ts";
import { type CountTokens, fenced } from "./excerpt.ts";
import type { Section } from "./fold.ts";

const HEADING_TOKENS = 30;

/** What a model wrote in a summary of ours. The rest of it is the user's words and the ledger, which a fold has. */
export function summaryPoints(branch: Branch, at: number, tokens: number, count: CountTokens): Section[] {
  const source = sourceOf(branch.at(at));
  const all = pointsOf(source.text);
  const kept = pointsWithin(all, tokens - HEADING_TOKENS, count);
  if (kept.length === 0) return [];
  const shortened = kept.length < all.length;
  const lines = outline(kept, ({ start, text }) => quote(source, start, start + text.length));
  const title = `${handleOf(at)} A model's summary of the earlier conversation${shortened ? " (shortened)" : ""}:\n`;
  return [{ kind: "summary", at, shortened, rope: [title, ...fenced(joinLines(lines))] }];
}
