import type { Plan } from "@plimsoll/core/planner/plan";
import { asFields } from "../session/fields.ts";

/** Pi keeps this much of any window from the reply, so in one of 8,000 tokens it often allows a single token. */
const PI_MARGIN = 4096;

const LIMIT_FIELDS = ["max_tokens", "max_completion_tokens", "max_output_tokens"];

/** A provider's payload with the output limit that the plan left room for. Undefined if it has that already. */
export function withReplyRoom(payload: unknown, { mode, budget, estimatedTokens }: Plan): object | undefined {
  if (mode !== "managed" || budget.margin >= PI_MARGIN) return undefined;
  const room = Math.min(budget.outputReserve, budget.window - estimatedTokens - budget.margin);
  const fields = asFields(payload);
  const name = LIMIT_FIELDS.find((field) => typeof fields[field] === "number" && fields[field] < room);
  return name === undefined ? undefined : { ...fields, [name]: room };
}
