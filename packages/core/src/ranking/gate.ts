import type { Settings } from "../config/schema.ts";
import { type Figures, rateText } from "../quality/metrics.ts";
import { counted, whole } from "../usage/figures.ts";

/** The held-out sessions, replayed in the static order and in the learned one. */
export interface Evaluation {
  static: Figures;
  learned: Figures;
  /** Names of those that share something with a training session. */
  notApart: string[];
  /** Among the sessions in which anything was ranked. */
  projects: number;
  /** Secrets in what only the learned order chose, on calls that may hold none. */
  addedSecrets: number;
  /** Null if nothing was ranked. */
  latencyMs: number | null;
  repeatable: boolean;
}

export interface Condition {
  name: string;
  passed: boolean;
  finding: string;
}

/** A different fold moves the later ones, so two replays never cost quite the same. */
const COST_TOLERANCE = 1.01;

/** Null without evidence. A session with no tool calls has broken no exchange. */
function qualityOf({ rates: { evidence, irrelevant, exchanges, overflows } }: Figures): number | null {
  if (evidence.value === null || irrelevant.value === null) return null;
  const soundness = (exchanges.value ?? 1) + 1 - (overflows.value ?? 0);
  return 0.6 * evidence.value + 0.2 * (1 - irrelevant.value) + 0.1 * soundness;
}

/** A model is promoted only if it passes them all. */
export function conditionsOf(evaluation: Evaluation, limits: Settings["ranking"]): Condition[] {
  const { static: before, learned: after, notApart, projects, addedSecrets, latencyMs, repeatable } = evaluation;
  const both = (show: (figures: Figures) => string): string => `${show(after)} learned, ${show(before)} static`;
  const recall = (name: "identifier" | "edit"): Condition => ({
    name: `${name} recall no lower`,
    passed: after.rates[name].part >= before.rates[name].part,
    finding: both(({ rates }) => `${rateText(rates[name])} (${whole(rates[name].part)})`),
  });
  const noMore = (name: string, count: (figures: Figures) => number, tolerance = 1): Condition => ({
    name,
    passed: count(after) <= count(before) * tolerance,
    finding: both((figures) => whole(count(figures))),
  });
  return [
    {
      name: "apart from training",
      passed: notApart.length === 0,
      finding: notApart.length === 0 ? "nothing shared" : `trained on, or a fork or copy: ${notApart.join(", ")}`,
    },
    {
      name: "enough projects",
      passed: projects >= limits.minimumHeldOutProjects,
      finding: `${counted(projects, "project")} with a fold, ${limits.minimumHeldOutProjects} needed`,
    },
    {
      name: "higher quality",
      passed: (qualityOf(after) ?? 0) > (qualityOf(before) ?? 1),
      finding: both((figures) => qualityOf(figures)?.toFixed(4) ?? "not measured"),
    },
    recall("identifier"),
    recall("edit"),
    noMore("cost within 1%", ({ weight }) => weight, COST_TOLERANCE),
    { name: "no more secrets", passed: addedSecrets === 0, finding: `${whole(addedSecrets)} more` },
    noMore("no more broken exchanges", ({ rates: { exchanges } }) => exchanges.whole - exchanges.part),
    noMore("no more overflows", ({ rates }) => rates.overflows.part),
    {
      name: "quick enough",
      passed: latencyMs !== null && latencyMs <= limits.maxLatencyMs,
      finding:
        latencyMs === null ? "not measured" : `${latencyMs.toFixed(1)} ms at p95, ${limits.maxLatencyMs} allowed`,
    },
    {
      name: "repeatable",
      passed: repeatable,
      finding: `a second replay chose ${repeatable ? "the same" : "otherwise"}`,
    },
  ];
}

export function failedNames(conditions: readonly Condition[]): string[] {
  return conditions.flatMap(({ name, passed }) => (passed ? [] : name));
}
