import { promptTokens } from "@plimsoll/core/history/message";
import { type FailureCause, failureOf, LEAST_OUTPUT_LIMIT } from "@plimsoll/core/switches/failure";
import { counted, whole } from "@plimsoll/core/usage/figures";
import { asFields } from "@plimsoll/pi/session/fields";
import type { AnalysedCall } from "../session/call-analysis.ts";
import type { SessionAnalysis } from "../session/session-analysis.ts";

export interface Failure {
  call: AnalysedCall;
  cause: FailureCause;
  /** It may hold a secret: providers quote the key that they refuse. */
  evidence: string;
  answeredBefore: number;
}

/** Tokenizers differ by far less than half, and a small request proves nothing. */
const CUT = { share: 0.5, leastTokens: 4096 };

/** The failures among a model's calls after a switch to it. */
export function failuresAmong(analysis: SessionAnalysis, calls: readonly AnalysedCall[]): Failure[] {
  const failures: Failure[] = [];
  let answeredBefore = 0;
  for (const call of calls) {
    const failure = failureAt(analysis, call) ?? (answeredBefore === 0 ? silentCut(call) : undefined);
    if (failure) failures.push({ ...failure, call, answeredBefore });
    else if (call.record.outcome === "complete") answeredBefore++;
  }
  return failures;
}

type Diagnosis = Pick<Failure, "cause" | "evidence">;

function failureAt(
  { session, catalogue }: SessionAnalysis,
  { record, usage, model }: AnalysedCall,
): Diagnosis | undefined {
  if (record.outcome !== "error" && usage.output > LEAST_OUTPUT_LIMIT) return undefined;
  const { message, raw } = session.body(record);
  if (message?.role !== "assistant") return undefined;
  const hitLimit = asFields(raw.message).stopReason === "length";
  const cause = failureOf({ ...message, hitLimit }, catalogue.find(model)?.contextWindow);
  const stop = `The reply was stopped at its limit, after ${counted(usage.output, "token")}.`;
  return cause && { cause, evidence: hitLimit ? stop : message.errorMessage || "The provider gave no message." };
}

/** Some local servers answer from as much of the prompt as they have room for. */
function silentCut({ usage, predicted, previous }: AnalysedCall): Diagnosis | undefined {
  const reported = promptTokens(usage);
  // Where the last model's count was as far below the text, something before the provider trims each request.
  const expected = Math.min(predicted, previous ? promptTokens(previous.usage) : 0);
  if (reported === 0 || expected < CUT.leastTokens || reported > expected * CUT.share) return undefined;
  return {
    cause: "truncated",
    evidence: `The provider counted ${whole(reported)} tokens of a request of about ${whole(predicted)}.`,
  };
}
