import { type AssistantMessage, promptTokens } from "../history/message.ts";

export type FailureCause =
  | "overflow"
  | "outputLimit"
  | "truncated"
  | "signature"
  | "toolIds"
  | "toolPairs"
  | "images"
  | "unsupported"
  | "auth"
  | "quota"
  | "rateLimit"
  | "unknownModel"
  | "unreachable"
  | "provider"
  | "unknown";

/** An error's cause is near its start, and some providers go on to echo the whole request. */
const READ_CHARACTERS = 2000;

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

/** An HTTP status where SDKs put it: first, or in brackets after the provider's name. */
const status = (codes: string): RegExp => new RegExp(`^(?:[\\w -]{0,40}[(:] ?)?(?:${codes})\\b`);

/** The first match wins. Throttling also speaks of too many tokens, and a proxy wraps any error in a 500. */
const PATTERNS: readonly (readonly [FailureCause, RegExp])[] = [
  ["quota", anyOf(/insufficient.(?:quota|balance|credits)|credit balance|usage.?limit|out of budget/, status("402"))],
  ["rateLimit", anyOf(/rate.?limit|too many requests|throttling|resource.?exhausted|quota exceeded/, status("429"))],
  [
    "images",
    anyOf(
      /support (?:images?|vision)|image(?:_url|s| input)? (?:is|are) (?:not|only) supported|not a multimodal/,
      /unknown variant .image_url|image (?:exceeds|dimensions|length and width)|too many images/,
      /could not process image|(?:invalid|unsupported) image/,
    ),
  ],
  [
    "overflow",
    anyOf(
      /(?:prompt|input) (?:is )?too long|prompt exceeds max|request_too_large|body exceeds \d+ bytes/,
      /(?:exceed|greater than|longer than|too large for)[^.]{0,60}context[ _](?:window|length|size|limit)/,
      /context[ _](?:window|length)[ _]exceed|maximum (?:context|prompt) length is|configured context size is/,
      /token count[^.]{0,40}exceeds the|maximum allowed input length|range of input length/,
      /reduce the length of the messages|too many tokens|token limit exceeded|exceeded model token limit/,
      status("413"),
    ),
  ],
  ["outputLimit", anyOf(/max_(?:output_|completion_)?tokens[^.]{0,40}(?:must be greater|below minimum|at least)/)],
  [
    "signature",
    anyOf(
      /signature.{0,20}thinking|thinking.{0,20}signature|thought.?signature|expected .thinking. or/,
      /provided without its required|encrypted.content|reasoning_content|thinking.{0,60}cannot be modified/,
    ),
  ],
  [
    "toolPairs",
    anyOf(
      /without .tool_result|unexpected .tool_use_id|no tool (?:output|call) found|must be followed by tool messages/,
      /role .tool. must be a response|number of function (?:calls and responses|response parts)/,
    ),
  ],
  ["toolIds", anyOf(/tool_use(?:\.|. )ids?\b|tool.?call.?id|call_id|\[\d+\]\.id.: string too long/)],
  [
    "auth",
    anyOf(/api.?key|authenticat|unauthori[sz]ed|permission.?(?:denied|error)|token.{0,20}expired/, status("401|403")),
  ],
  ["unknownModel", anyOf(/model.{0,80}(?:not.found|does not exist|deprecated)|not_found_error/, status("404"))],
  ["unsupported", anyOf(/(?:does not|doesn't) support|unsupported (?:parameter|value)|not supported|extra inputs/)],
  [
    "unreachable",
    anyOf(/connection.?(?:error|refused|reset|closed)|fetch failed|ECONN|ENOTFOUND|timed? ?out|terminated|hang up/),
  ],
  ["provider", anyOf(/overloaded|unavailable|server.?error|internal.?error|at capacity/, status("5\\d\\d"))],
];

export function causeOfError(message: string): FailureCause {
  const opening = message.slice(0, READ_CHARACTERS);
  return PATTERNS.find(([, pattern]) => pattern.test(opening))?.[0] ?? "unknown";
}

/** Pi asks for one token when it sees no room, and raises that to this many where the API allows no fewer. */
export const LEAST_OUTPUT_LIMIT = 16;

export interface Ending extends Pick<AssistantMessage, "outcome" | "errorMessage" | "usage"> {
  /** The provider stopped the reply at its output limit. */
  hitLimit: boolean;
}

/** Why a call failed, also where the provider gave no error. Undefined for one that did not. */
export function failureOf(ending: Ending, window: number | undefined): FailureCause | undefined {
  const { outcome, usage, hitLimit } = ending;
  if (outcome === "error") return causeOfError(ending.errorMessage ?? "");
  if (!hitLimit || usage.output > LEAST_OUTPUT_LIMIT) return undefined;
  // Some servers cut the prompt to the window, which leaves no room for even one token.
  return usage.output === 0 && window && promptTokens(usage) >= 0.99 * window ? "truncated" : "outputLimit";
}
