/** `plimsoll/conformance`. */

export type { ConformanceFixture, ConformanceSubject } from "@plimsoll/core/adapter/conformance-subject";
export { checkConformance } from "./conformance/check-conformance.ts";
export { type CheckName, CONFORMANCE_VERSION, type ConformanceResult } from "./conformance/result.ts";
