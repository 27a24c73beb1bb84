import { isSameJson } from "../privacy/strings.ts";
import { type Item, isReplayOf } from "./replayed-items.ts";

/** The body of a whole request, as it left the privacy check. It must not be changed in place afterwards. */
export type ResponsesRequest = Item & { input: readonly Item[] };

/** What a stored response depends on, besides its request. */
export interface Circumstances {
  /** The provider, the endpoint and the model. */
  destination: string;
  /** The privacy policy, as JSON. */
  privacy: unknown;
}

export interface StoredResponse {
  id: string;
  output: readonly Item[];
}

export type WholeReason =
  | "first"
  | "model"
  | "branch"
  | "privacy"
  | "options"
  | "age"
  | "prefix"
  | "reply"
  | "nothing-new"
  | "unfinished"
  | "rejected";

export type Step =
  { kind: "continued"; handle: string; input: readonly Item[] } | { kind: "whole"; reason: WholeReason };

interface Link {
  request: ResponsesRequest;
  circumstances: Circumstances;
  response: StoredResponse;
  time: number;
}

/** Holds the one response that the next request may continue from, in memory only. */
export class ResponseChain {
  #last: Link | WholeReason = "first";

  /** Decides how a request is sent. The handle is spent by this, so a call that never finishes leaves none. */
  next(request: ResponsesRequest, circumstances: Circumstances, now: number, maxAgeMs: number): Step {
    const last = this.#last;
    this.#last = "unfinished";
    if (typeof last === "string") return { kind: "whole", reason: last };
    const reason = now - last.time > maxAgeMs ? "age" : breakBetween(last, request, circumstances);
    if (reason) return { kind: "whole", reason };
    const input = request.input.slice(last.request.input.length + last.response.output.length);
    return input.length > 0
      ? { kind: "continued", handle: last.response.id, input }
      : { kind: "whole", reason: "nothing-new" };
  }

  finished(link: Link): void {
    // A drop while the call was under way stands.
    if (this.#last === "unfinished") this.#last = link;
  }

  drop(reason: WholeReason): void {
    if (this.#last !== "first") this.#last = reason;
  }
}

/** The body to send. Instructions, tools and other options do not carry over from a response, so all are sent again. */
export function bodyFor(request: ResponsesRequest, step: Step): ResponsesRequest {
  const stored = { ...request, store: true };
  return step.kind === "whole" ? stored : { ...stored, input: step.input, previous_response_id: step.handle };
}

/** It compares values and no hashes: nothing is serialised, and a text that is the same string is not read. */
function breakBetween(last: Link, request: ResponsesRequest, circumstances: Circumstances): WholeReason | undefined {
  if (circumstances.destination !== last.circumstances.destination) return "model";
  if (!isSameJson(circumstances.privacy, last.circumstances.privacy)) return "privacy";
  const before = last.request.input;
  if (!before.every((item, index) => isSameJson(item, request.input[index]))) return "prefix";
  if (!isSameJson(optionsOf(request), optionsOf(last.request))) return "options";
  const isReplayed = last.response.output.every((item, index) =>
    isReplayOf(request.input[before.length + index], item),
  );
  return isReplayed ? undefined : "reply";
}

/** The output limit shrinks as the window fills, and is no part of what is stored. */
function optionsOf({ input: _input, max_output_tokens: _limit, ...options }: ResponsesRequest): Item {
  return options;
}
