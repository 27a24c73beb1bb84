export type CheckName =
  "identity" | "capabilities" | "canonical-history" | "rebuild" | "privacy" | "fallback" | "lifecycle";

export interface ConformanceResult {
  adapter: string;
  check: CheckName;
  passed: boolean;
  /** What was wrong, if it failed. */
  detail?: string;
}
