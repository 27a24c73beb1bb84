/** What the planner brings back of the folded history for a new request. It costs tokens, so most requests get none. */

import { fenced } from "../fold/excerpt.ts";
import { type Section, sizeOf } from "../fold/fold.ts";
import { asRetrieved } from "../fold/frames.ts";
import type { Branch } from "../history/branch.ts";
import { quote } from "../history/quote.ts";
import type { Occasion } from "../planner/additions.ts";
import { excerptEntrants } from "../ranking/features.ts";
import type { Workspace } from "../working-set/workspace.ts";
import type { Candidate } from "./candidate.ts";
import { densestPlace, excerptOf } from "./excerpt.ts";
import { type HistoryDocument, headingOf, historyIndexOf } from "./history-index.ts";
import { parseRequest, type Query } from "./query.ts";

export type Verdict = "chosen" | "inContext" | "weak" | "outdated" | "noRoom";

export const VERDICTS: Record<Verdict, string> = {
  chosen: "Brought back",
  inContext: "Already in the context",
  weak: "Too weak a match to be worth its tokens",
  outdated: "The file has changed since",
  noRoom: "Better matches used the room",
};

interface Excerpt {
  text: string;
  /** With its heading, as it would be sent. */
  section: Section;
}

export interface Judged {
  candidate: Candidate<HistoryDocument>;
  /** Most candidates are too weak to need one, so it is cut when it is first asked for. */
  excerpt(): Excerpt;
  verdict: Verdict;
}

const CANDIDATES = 16;
const EXCERPT_CHARACTERS = 900;

/** A match of words alone must have this share of the request, by rarity, and this share of the best score. */
const LEAST = { coverage: 0.5, ofBest: 0.7 };

/**
 * Words that are far apart meet by chance. Half of a request's must come together: at least two, and four are enough.
 * Fewer than four meet by chance even so, unless one is rare, and are then worth their tokens only to answer a question.
 */
const TOGETHER = { least: 2, enough: 4 };

/** Meaning alone brings back one excerpt at most: the closest, if it is this many deviations closer than the mean. */
const LEAST_STANDOUT = 3.5;

/** An excerpt is in the context if this share of it is. Short lines, such as `}`, are everywhere and do not count. */
const SHOWN_SHARE = 0.6;
const TELLING_LINE = 12;

export function retrievedHistory(occasion: Occasion): Section[] {
  const { newRequest, layout, settings, budget } = occasion;
  const isOn =
    (settings.retrieval.exact || settings.retrieval.fts || occasion.likeness !== undefined) &&
    budget.shares.retrieved > 0;
  if (newRequest === undefined || !layout.fold || !isOn) return [];
  const query = parseRequest(newRequest);
  if (query.isFiller) return [];
  const chosen = choose(occasion, query, judge(occasion, query, foldedCandidates(occasion, query)));
  if (chosen.length === 0) return [];
  chosen.sort((a, b) => a.candidate.document - b.candidate.document);
  return asRetrieved(chosen.map(({ excerpt }) => excerpt().section));
}

/** A ranker changes only who gets the room first. Every other verdict is reached as before. */
function choose(occasion: Occasion, query: Query, judged: readonly Judged[]): Judged[] {
  const { branch, ranker } = occasion.workspace;
  const judgedAt = (at: number): Judged => judged[at] as Judged;
  const chosen = [...judged.keys()].filter((at) => judgedAt(at).verdict === "chosen");
  const take = (order: readonly number[]): number[] => {
    const again = judge(
      occasion,
      query,
      order.map((at) => judgedAt(at).candidate),
    );
    return order.filter((_, place) => again[place]?.verdict === "chosen");
  };
  const shownFrom = occasion.layout.fold?.tailFrom ?? 0;
  const choice = ranker()?.({
    kind: "excerpt",
    branch,
    shownFrom,
    entrants: excerptEntrants(branch, judged),
    chosen,
    take,
  });
  return (choice ?? chosen).map(judgedAt);
}

/** The best matches among the messages that a fold stands for, leaving out old file text. */
export function foldedCandidates(
  { workspace, layout, likeness }: Occasion,
  query: Query,
): Candidate<HistoryDocument>[] {
  const end = layout.fold?.tailFrom ?? 0;
  const { branch } = workspace;
  const accepts = (item: HistoryDocument): boolean =>
    item.at < end && item.at !== branch.requestAt && !isOutdated(workspace, item);
  return historyIndexOf(branch).search(query, { limit: CANDIDATES, accepts, likeness });
}

/** Decides on each candidate, the best first. */
export function judge(occasion: Occasion, query: Query, candidates: readonly Candidate<HistoryDocument>[]): Judged[] {
  const { workspace, budget, settings, count } = occasion;
  const { exact, fts, maxResults } = settings.retrieval;
  const best = Math.max(...candidates.map(({ score }) => score));
  const standoutBar = Math.max(LEAST_STANDOUT, ...candidates.map(({ signals }) => signals.standout ?? 0));
  let tokens = Math.min(budget.shares.retrieved, budget.soft - occasion.requestTokens) - sizeOf(asRetrieved([]), count);
  const taken: string[] = [];
  // One excerpt is enough for a name, and none is needed for one that the context has.
  let lacking: Query["literals"] | undefined;

  const verdictOf = ({ score, signals }: Candidate<HistoryDocument>, excerpt: () => Excerpt): Verdict => {
    const isClose =
      signals.standout === standoutBar ||
      (fts &&
        signals.coverage >= LEAST.coverage &&
        score >= best * LEAST.ofBest &&
        hasWords(excerpt().text, query, occasion));
    if (!isClose && !(exact && signals.exact.length > 0)) return "weak";
    const { text, section } = excerpt();
    if (isShown(text, [...occasion.shownTexts(), ...taken])) return "inContext";
    lacking ??= query.literals.filter(({ kind, pattern }) => kind !== "whole" && !isInContext(pattern, occasion));
    const stillLacking = lacking.filter(({ pattern }) => !pattern.test(text));
    if (!isClose && stillLacking.length === lacking.length) return "weak";
    const size = sizeOf([section], count);
    if (size > tokens || taken.length === maxResults) return "noRoom";
    [tokens, lacking] = [tokens - size, stillLacking];
    taken.push(text);
    return "chosen";
  };
  return candidates.map((candidate) => {
    let found: Excerpt | undefined;
    const excerpt = (): Excerpt => {
      found ??= excerptFor(workspace.branch, candidate, query);
      return found;
    };
    return { candidate, excerpt, verdict: verdictOf(candidate, excerpt) };
  });
}

function excerptFor(branch: Branch, candidate: Candidate<HistoryDocument>, query: Query): Excerpt {
  const { at, source } = candidate.item;
  const quoted = quote(source, ...excerptOf(source.text, candidate, query, EXCERPT_CHARACTERS));
  const text = source.text.slice(quoted.start, quoted.end);
  const heading = [...headingOf(branch, candidate.item), text === source.text ? ":\n" : " (excerpt):\n"];
  return { text, section: { kind: "retrieved", at, rope: [...heading, ...fenced([quoted])] } };
}

/** The parts of a name count only as that name. A lone word is enough only if the context lacks it. */
function hasWords(excerpt: string, { terms, literals, asks }: Query, occasion: Occasion): boolean {
  const named = new Set(literals.flatMap((literal) => (literal.kind === "name" ? literal.terms : [])));
  const words = new Map([...terms].filter(([term]) => !named.has(term)));
  const together = densestPlace(excerpt, (term) => words.has(term)).terms;
  if (terms.size === 1) {
    // A word has no character that a pattern treats specially.
    return together.length > 0 && !isInContext(new RegExp([...words].flat().join("|"), "i"), occasion);
  }
  if (together.length >= TOGETHER.enough) return true;
  const { texts } = historyIndexOf(occasion.workspace.branch);
  const isHalf = together.length >= Math.max(TOGETHER.least, words.size / 2);
  return isHalf && (asks || together.some((term) => texts.isRare(term)));
}

function isInContext(pattern: RegExp, { shownTexts }: Occasion): boolean {
  return shownTexts().some((text) => pattern.test(text));
}

export function isShown(excerpt: string, texts: readonly string[]): boolean {
  const lines = excerpt.split("\n").map((line) => line.trim());
  const telling = lines.some(({ length }) => length >= TELLING_LINE)
    ? lines.filter(({ length }) => length >= TELLING_LINE)
    : lines;
  let unread = telling.reduce((sum, { length }) => sum + length, 0);
  const needed = unread * SHOWN_SHARE;
  let shown = 0;
  // Each line costs a pass over the request. The longest settle the answer soonest.
  for (const line of telling.sort((a, b) => b.length - a.length)) {
    if (shown >= needed || shown + unread < needed) break;
    if (texts.some((text) => text.includes(line))) shown += line.length;
    unread -= line.length;
  }
  return shown >= needed;
}

/** A model might edit from old file text. An edit's own arguments hold the text that it removed. */
export function isOutdated({ touched }: Workspace, { at }: HistoryDocument): boolean {
  return (touched.get(at) ?? []).some(
    ({ kind, file }) => kind === "edited" || Math.max(file.modifiedAt, file.changedAt) > at,
  );
}
