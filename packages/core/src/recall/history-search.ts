import type { Branch } from "../history/branch.ts";
import { textOfRope } from "../history/quote.ts";
import { excerptOf } from "../retrieval/excerpt.ts";
import type { LikenessOf } from "../retrieval/fusion.ts";
import { type HistoryDocument, headingOf, historyIndexOf } from "../retrieval/history-index.ts";
import { parseQuery } from "../retrieval/query.ts";
import type { Passage } from "./pages.ts";

const MOST_HITS = 40;
const EXCERPT_CHARACTERS = 900;

/** An excerpt of each message that best matches a query. Text that stands in the history twice is shown once. */
export function searchHistory(branch: Branch, text: string, likeness?: LikenessOf<HistoryDocument>): Passage[] {
  const query = parseQuery(text);
  const hits = historyIndexOf(branch).search(query, { limit: 2 * MOST_HITS, completes: true, likeness });
  const passages = new Map<string, Passage>();
  for (const hit of hits) {
    const whole = hit.item.source.text;
    const excerpt = whole.slice(...excerptOf(whole, hit, query, EXCERPT_CHARACTERS));
    const remark = excerpt.length < whole.length ? ` (excerpt of ${whole.length} characters)` : "";
    if (!passages.has(excerpt))
      passages.set(excerpt, { heading: textOfRope(headingOf(branch, hit.item)) + remark, text: excerpt });
    if (passages.size === MOST_HITS) break;
  }
  return [...passages.values()];
}
