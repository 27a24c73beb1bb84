import type { WholeReason } from "@plimsoll/core/continuation/response-chain";
import { counted, whole } from "@plimsoll/core/usage/figures";
import { facts, type Lines, type Subcommand } from "../commands/subcommand.ts";
import type { LiveContinuation } from "./live-continuation.ts";

const BECAUSE: Record<WholeReason, string> = {
  first: "there was no response to continue from",
  model: "the model changed",
  branch: "the branch changed",
  privacy: "the privacy rules changed",
  options: "the tools or other options changed",
  age: "the last response was older than nativeContinuation.maxStateAgeMs",
  prefix: "earlier context changed, as it does in a fold or a compaction",
  reply: "the last reply is no longer as the provider stored it",
  "nothing-new": "it added nothing to the last response",
  unfinished: "the call before it did not finish",
  rejected: "the provider rejected the first attempt",
};

export const continuation: Subcommand = {
  summary: "Whether calls send only their new part to OpenAI Responses",
  run({ session }): Lines {
    const { counts, last } = session.continuation;
    const off = session.continuation.whyOff();
    const headline = off
      ? `Continuation is off. ${off}`
      : "Continuation is on: the provider stores this conversation, and calls send only what is new.";
    if (!last) return [headline];
    return [
      headline,
      "",
      ...facts([
        ["Last call", describe(last)],
        ["Continued", whole(counts.continued)],
        ["Sent whole", whole(counts.whole)],
        ["Rejected", whole(counts.rejected)],
      ]),
      "",
      "This saves upload, not tokens: the provider bills the whole conversation.",
    ];
  },
};

function describe({ reason, sentItems, items }: NonNullable<LiveContinuation["last"]>): string {
  return reason
    ? `whole, because ${BECAUSE[reason]}`
    : `continued, with ${whole(sentItems)} of ${counted(items, "item")}`;
}
