import { sum } from "../usage/apportion.ts";
import type { Amounts, RatioName, Tally } from "./tally.ts";

export type MetricName = RatioName | "evidence";

export interface Metric {
  name: MetricName;
  group: "recall" | "context" | "budget";
  label: string;
  /** Null where neither is. */
  better: "higher" | "lower" | null;
  /** What the part is, and of what whole. */
  meaning: string;
}

export interface Rate {
  part: number;
  whole: number;
  /** Null means "not measured": there was nothing to divide by. */
  value: number | null;
}

export interface Figures extends Amounts {
  /** Prompt tokens, cached or not. */
  tokens: number;
  rates: Record<MetricName, Rate>;
}

type Row = [name: MetricName, label: string, better: Metric["better"], meaning: string];

const RECALL: Row[] = [
  ["evidence", "Evidence recall", "higher", "Edits, paths, commands and identifiers together"],
  ["edit", "Edit recall", "higher", "Edits whose replaced lines were all shown"],
  ["path", "Path recall", "higher", "Known paths in tool calls that were shown"],
  ["command", "Command recall", "higher", "Scripts whose known commands were all shown"],
  ["identifier", "Identifier recall", "higher", "Replies whose known identifiers were all shown"],
  ["reread", "Rereads already shown", null, "Files read again whose text the request still had"],
];

const CONTEXT: Row[] = [
  ["irrelevant", "Irrelevant tokens", "lower", "Tokens outside the request, the latest results and the evidence"],
  ["duplicates", "Duplicate tokens", "lower", "Tokens in lines that the request already had"],
  ["provenance", "Provenance", "higher", "Sections of folds and additions that have a source"],
  ["request", "Request retention", "higher", "Calls that had the user's newest message word for word"],
  ["exchanges", "Whole exchanges", "higher", "Tool calls and results that were sent as a pair"],
  ["overflows", "Overflows", "lower", "Calls too large for the window"],
  ["fallbacks", "Fallbacks", "lower", "Calls that went unplanned once planning had begun"],
  ["cacheHits", "Cache hits", "higher", "Prompt tokens read from the cache"],
];

const BUDGET: Row[] = [
  ["window", "Window", null, "The window that requests filled"],
  ["userText", "User text", null, "Its share that folds used"],
  ["workingSet", "Working set", null, "Its share that folds used"],
  ["tail", "Tail", null, "Its share that folds used"],
  ["conclusions", "Conclusions", null, "Its share that folds used"],
  ["ledger", "Ledger", null, "Its share that folds used"],
  ["summaries", "Summaries", null, "Its share that folds used"],
  ["retrieved", "Retrieved history", null, "Its share that retrievals used"],
  ["project", "Project snippets", null, "Its share that snippets used"],
];

function inGroup(group: Metric["group"], rows: Row[]): Metric[] {
  return rows.map(([name, label, better, meaning]) => ({ name, group, label, better, meaning }));
}

/** In the order to show them. */
export const METRICS: readonly Metric[] = [
  ...inGroup("recall", RECALL),
  ...inGroup("context", CONTEXT),
  ...inGroup("budget", BUDGET),
];

/** A reread is no part of it: the recorded model fetched that text again whatever it was shown. */
const EVIDENCE: RatioName[] = ["edit", "path", "command", "identifier"];

export function figuresOf({ ratios, ...amounts }: Tally): Figures {
  const rates = METRICS.map(({ name }): [MetricName, Rate] => {
    const names = name === "evidence" ? EVIDENCE : [name];
    const total = (side: 0 | 1): number => sum(names.map((each) => ratios[each]?.[side] ?? 0));
    const [part, whole] = [total(0), total(1)];
    return [name, { part, whole, value: whole > 0 ? part / whole : null }];
  });
  return { ...amounts, tokens: ratios.cacheHits?.[1] ?? 0, rates: Object.fromEntries(rates) as Figures["rates"] };
}

/** Never rounded to all or nothing unless it is. */
export function rateText({ value }: Rate): string {
  if (value === null) return "not measured";
  if (value === 0 || value === 1) return `${value * 100}%`;
  const kept = value < 1 ? Math.min(Math.max(value, 0.001), 0.999) : value;
  return `${(kept * 100).toFixed(1)}%`;
}
