/** Names this set of checks. A check that is added, removed or made stricter needs a new one. */
export const CONFORMANCE_VERSION = "runtime-adapter-conformance-v1";

export type CheckName =
  "identity" | "capabilities" | "canonical-history" | "rebuild" | "privacy" | "fallback" | "lifecycle";

export interface ConformanceResult {
  adapter: string;
  check: CheckName;
  passed: boolean;
  /** What was wrong, if it failed. */
  detail?: string;
}
