import { sum } from "../usage/apportion.ts";
import { CONTEST_KINDS, type ContestKind } from "./contest.ts";
import type { Weights } from "./model.ts";

export interface Sample {
  kind: ContestKind;
  features: number[];
  useful: boolean;
  /** The user said so. Otherwise it is known in hindsight. */
  stated: boolean;
}

export interface LabelCounts {
  useful: number;
  irrelevant: number;
  stated: number;
}

/** Pulls each standardised weight towards zero, and so the whole model towards the static order. */
const PENALTY = 20;
const STATED_WEIGHT = 5;
const SWEEPS = 100;

export function labelCounts(samples: readonly Sample[], kind: ContestKind): LabelCounts {
  const own = samples.filter((sample) => sample.kind === kind);
  const useful = own.filter((sample) => sample.useful).length;
  return { useful, irrelevant: own.length - useful, stated: own.filter(({ stated }) => stated).length };
}

/** Weights for each kind that has `fewest` labels, of both sorts. Equal samples give equal weights. */
export function train(samples: readonly Sample[], fewest: number): Weights {
  const weights: Weights = {};
  for (const kind of CONTEST_KINDS) {
    const { useful, irrelevant } = labelCounts(samples, kind);
    if (useful === 0 || irrelevant === 0 || useful + irrelevant < fewest) continue;
    weights[kind] = fit(samples.filter((sample) => sample.kind === kind));
  }
  return weights;
}

/**
 * At most `most` samples, evenly spread. The rarer sorts go first: that shifts only the intercept, which no order
 * depends on.
 */
export function thinned(samples: readonly Sample[], most: number): Sample[] {
  const sorts = Map.groupBy(samples, ({ kind, useful, stated }) => `${kind} ${useful} ${stated}`);
  let left = most;
  return [...sorts.values()]
    .sort((a, b) => a.length - b.length)
    .flatMap((sort, at) => {
      const length = Math.min(sort.length, Math.floor(left / (sorts.size - at)));
      left -= length;
      return Array.from({ length }, (_, index) => sort[Math.floor((index * sort.length) / length)] as Sample);
    });
}

/** Logistic regression by Newton steps on one weight at a time. The odds start at the static score times the size. */
function fit(samples: readonly Sample[]): number[] {
  const odds = centred(samples.map(({ features: [score = 0, size = 0] }) => score + size));
  const intercept = { values: samples.map(() => 1), spread: 1, penalty: 0, weight: 0 };
  const columns = (samples[0] as Sample).features.map((_, at) => {
    const values = centred(samples.map(({ features }) => features[at] as number));
    // The floor keeps a feature that hardly varies from being magnified into a large weight.
    const spread = Math.max(0.1, Math.sqrt(sum(values.map((value) => value * value)) / values.length));
    return { values: values.map((value) => value / spread), spread, penalty: PENALTY, weight: 0 };
  });
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const column of [intercept, ...columns]) {
      let [slope, curvature] = [column.penalty * column.weight, column.penalty + Number.EPSILON];
      samples.forEach(({ useful, stated }, at) => {
        const [value, chance] = [column.values[at] as number, 1 / (1 + Math.exp(-(odds[at] as number)))];
        const share = stated ? STATED_WEIGHT : 1;
        slope += share * (chance - Number(useful)) * value;
        curvature += share * chance * (1 - chance) * value * value;
      });
      const step = Math.max(-1, Math.min(1, -slope / curvature));
      column.weight += step;
      for (let at = 0; at < odds.length; at++) odds[at] = (odds[at] as number) + step * (column.values[at] as number);
    }
  }
  return columns.map(({ weight, spread }) => Math.round((weight / spread) * 1e4) / 1e4 || 0);
}

function centred(values: readonly number[]): number[] {
  const mean = sum(values) / values.length;
  return values.map((value) => value - mean);
}
