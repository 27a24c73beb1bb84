import type { Budget } from "../budget/budget.ts";
import { bothEnds, type CountTokens, charactersIn } from "../fold/excerpt.ts";
import type { Branch } from "../history/branch.ts";
import { textOfRope } from "../history/quote.ts";
import type { EarlierSummary } from "./earlier-summary.ts";
import { type Brief, summaryAsMaterial, summaryRequest } from "./prompt.ts";
import { type Page, packed, Transcript, tokensIn } from "./transcript.ts";

export interface Assignment {
  /** The history as the summariser's destination may see it. */
  branch: Branch;
  /** The summary stands for the messages before this position. */
  end: number;
  earlier: EarlierSummary | undefined;
  instructions: string;
  /** The summariser's. */
  budget: Pick<Budget, "hard">;
  count: CountTokens;
  /** The most input tokens in one request, and in all of them together. */
  limits: { request: number; run: number };
}

/** All that can be known of a run before any model is called. */
export interface Preparation {
  brief: Brief;
  /** The tokens that one request has for its material. */
  room: number;
  /** The earlier summary, as material. */
  earlier: { text: string; tokens: number } | undefined;
  segments: Page[][];
  /** Whether one request holds everything. */
  isDirect: boolean;
  /** The most that the run is expected to take, merges included. */
  calls: number;
  inputTokens: number;
  /** How many texts are cut, and how many are left out, to stay within the limits. */
  shortened: number;
  omitted: number;
}

/** What a fold for a 32k model keeps of a summary. It binds on any model, as the next one may be that small. */
export const SUMMARY_TOKENS = 2000;

const MAX_SEGMENTS = 32;
const LEAST_ROOM = 1000;

/** Or the reason why no model can be used. */
export function prepare(assignment: Assignment): Preparation | string {
  const { branch, end, instructions, budget, count, limits } = assignment;
  const bare = summaryRequest({ summaryTokens: SUMMARY_TOKENS, instructions }, []);
  const overhead = count(bare.system + bare.prompt);
  const room = Math.min(budget.hard, limits.request, limits.run) - overhead;
  if (room < LEAST_ROOM) return "the instructions leave the summariser no room for the history";

  // A merge must take several summaries, or merging would never end.
  const brief = { summaryTokens: Math.min(SUMMARY_TOKENS, Math.floor(room / 4)), instructions };
  const earlier = assignment.earlier && asMaterial(assignment.earlier.text, room / 2, count);
  const earlierTokens = earlier?.tokens ?? 0;
  const transcript = new Transcript(branch, assignment.earlier?.end ?? 0, end, count);
  for (let tokens = Math.min(limits.run - overhead, MAX_SEGMENTS * room); tokens >= LEAST_ROOM; ) {
    const pages = transcript.pages(Math.max(0, tokens - earlierTokens), room);
    const isDirect = tokensIn(pages) + earlierTokens <= room;
    const segments = isDirect ? [pages] : packed(pages, room);
    const perSummary = brief.summaryTokens + count(summaryAsMaterial(""));
    const inputs = segments.length + Math.ceil(earlierTokens / perSummary);
    const merges = isDirect ? 0 : Math.ceil((inputs - 1) / (Math.floor(room / perSummary) - 1));
    const calls = segments.length + merges;
    const merged = isDirect ? 0 : (calls - 1) * perSummary;
    const inputTokens = tokensIn(pages) + earlierTokens + merged + calls * overhead;
    const share = Math.min(MAX_SEGMENTS / segments.length, limits.run / inputTokens);
    // Merges and part-filled segments are known only now, so the next try leaves room for them.
    tokens *= share * 0.97;
    if (share < 1) continue;
    const [shortened, omitted] = [pages.filter((page) => page.shortened).length, transcript.length - pages.length];
    return { brief, room, earlier, segments, isDirect, calls, inputTokens, shortened, omitted };
  }
  return "the limit on a run's input is too small for this history";
}

function asMaterial(summary: string, tokens: number, count: CountTokens): Preparation["earlier"] {
  const source = { id: "", field: "", text: summary };
  const text = summaryAsMaterial(textOfRope(bothEnds(source, charactersIn(summary, tokens, count))));
  return { text, tokens: count(text) };
}
