import { AT, CHARACTER_FEATURES, dot, FEATURES, PRIOR_WEIGHTS } from "./features.ts";
import { type Measure, measureText } from "./measure.ts";

/** What is known of how one exact model counts tokens. Plain JSON, so that it can be stored. */
export interface Calibration {
  /** The billed calls that it has learned from. */
  samples: number;
  /** Tokens for one of each feature. */
  weights: readonly number[];
  /** How unsure the weights are, row by row. */
  covariance: readonly number[];
  /** How much of a turn's thinking the provider stops billing once the user writes again, from 0 to 1. */
  thinkingExpiry: number;
}

const SIZE = FEATURES.length;

/** Beyond this many standard deviations, a figure moves the weights no further. */
const SURPRISE_LIMIT = 2.5;

/** Each figure restores this much of the first doubt, so that a change at the provider is followed. */
const FORGETTING = 0.0001;

/** By then the covariance hardly moves, and it is most of the work. The weights still follow every call. */
const SETTLED = { samples: 500, interval: 16 };

/**
 * Models differ in ways that move all the character weights together: a finer or coarser vocabulary, or a count of
 * plain characters. Saying so lets the first few calls correct features that they hardly contained.
 */
const SHARED_DOUBTS = [(prior: number): number => 0.2 * prior, (prior: number): number => 0.5 * (0.3 - prior)].map(
  (doubt) => PRIOR_WEIGHTS.map((prior, index) => (index < CHARACTER_FEATURES ? doubt(prior) : 0)),
);

const PRIOR_COVARIANCE = FEATURES.flatMap(({ spread }, row) =>
  FEATURES.map((_, column) =>
    SHARED_DOUBTS.reduce(
      (sum, doubt) => sum + (doubt[row] ?? 0) * (doubt[column] ?? 0),
      row === column ? spread * spread : 0,
    ),
  ),
);

export const COLD_CALIBRATION: Calibration = {
  samples: 0,
  weights: PRIOR_WEIGHTS,
  covariance: PRIOR_COVARIANCE,
  thinkingExpiry: 0,
};

export function tokensOf(measure: Measure, calibration: Calibration): number {
  return Math.round(dot(measure, calibration.weights));
}

export function countTokens(text: string, calibration: Calibration): number {
  return tokensOf(measureText(text), calibration);
}

/** A start for a model that has not been used. A related model lends all its weights; any other, the prompt's size. */
export function carryOver(from: Calibration, related: boolean): Calibration {
  const promptOnly = PRIOR_WEIGHTS.with(AT.unrecordedPrompt, from.weights[AT.unrecordedPrompt] ?? 0);
  return { ...COLD_CALIBRATION, weights: related ? from.weights : promptOnly };
}

/** One step of a Kalman filter: `measure` was seen to cost `tokens`, give or take `variance`. */
export function observe(calibration: Calibration, measure: Measure, tokens: number, variance: number): Calibration {
  const { weights, covariance, samples } = calibration;
  const gain = weights.map(() => 0);
  for (let column = 0; column < SIZE; column++) {
    const count = measure[column] as number;
    if (count === 0) continue;
    for (let row = 0; row < SIZE; row++) (gain[row] as number) += (covariance[row * SIZE + column] as number) * count;
  }
  const error = tokens - dot(measure, weights);
  const expected = dot(gain, measure) + variance;
  // Widening the variance to fit an outlier makes its pull fall as it grows.
  const total = Math.max(expected, (error / SURPRISE_LIMIT) ** 2);
  const isResting = samples > SETTLED.samples && samples % SETTLED.interval !== 0;
  const next = isResting ? covariance : narrow(covariance, gain, total);
  const moved = weights.map((weight, row) => weight + ((gain[row] ?? 0) * error) / total);
  return { ...calibration, weights: withoutNegatives(moved, next), covariance: next };
}

function narrow(covariance: readonly number[], gain: readonly number[], total: number): number[] {
  const next = covariance.slice();
  for (let row = 0, cell = 0; row < SIZE; row++) {
    const pull = (gain[row] as number) / total;
    for (let column = 0; column < SIZE; column++, cell++) {
      const narrowed = (next[cell] as number) - pull * (gain[column] as number);
      next[cell] = narrowed + FORGETTING * ((PRIOR_COVARIANCE[cell] as number) - narrowed);
    }
  }
  return next;
}

/** Lifts each negative weight to zero and moves those that vary with it, or the totals would drift upwards. */
function withoutNegatives(weights: number[], covariance: readonly number[]): number[] {
  for (let row = 0; row < SIZE; row++) {
    const lift = -(weights[row] ?? 0) / (covariance[row * SIZE + row] ?? 1);
    if (lift <= 0) continue;
    for (let column = 0; column < SIZE; column++) {
      (weights[column] as number) += lift * (covariance[row * SIZE + column] ?? 0);
    }
  }
  return weights.map((weight) => Math.max(0, weight));
}
