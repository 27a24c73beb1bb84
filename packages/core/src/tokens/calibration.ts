import type { Measure } from "./measure.ts";

/** What is known of how one exact model counts tokens. Plain JSON, so that it can be stored. */
export interface Calibration {
  samples: number;
  weights: readonly number[];
}

export const COLD_CALIBRATION: Calibration = { samples: 0, weights: [0.3, 8, 1200] };

export function tokensOf(measure: Measure, calibration: Calibration): number {
  return Math.round(measure.reduce((sum, value, index) => sum + value * (calibration.weights[index] ?? 0), 0));
}
