import { type AssistantMessage, promptTokens } from "../history/message.ts";
import { type Calibration, observe } from "./calibration.ts";
import { AT, dot, PRIOR_WEIGHTS } from "./features.ts";
import { type Measure, measureMessage, NOTHING, subtractMeasures } from "./measure.ts";

/** A request whose size the provider reported. */
interface Anchor {
  request: Measure;
  promptTokens: number;
  /** The thinking in the request that came before the user's last message. */
  earlierThinking: number;
}

/** A billed call. Plain JSON. */
export interface Reading extends Anchor {
  /** The reply as later requests hold it: nothing, if it failed. */
  reply: Measure;
  outputTokens: number;
  /** A small request of the same session. With this one it separates the fixed part from the slope. */
  base: Anchor;
}

/** A reply, or all that is needed of one that is measured already. */
export type Reply = AssistantMessage | (Pick<AssistantMessage, "usage" | "outcome"> & { measure: Measure });

/** A figure this many times above or below its estimate is about something other than the text that we measured. */
const IMPLAUSIBLE = 4;

/**
 * The reading for a call, or undefined if its provider reported no prompt size. `last` is the one before it.
 */
export function readingOf(request: Measure, reply: Reply, last: Reading | undefined): Reading | undefined {
  const reported = promptTokens(reply.usage);
  if (!(reported > 0 && Number.isFinite(reported))) return undefined;
  const thinking = request[AT.thinking] ?? 0;
  const sameTurn = last && request[AT.userTurn] === last.request[AT.userTurn];
  const earlierThinking = sameTurn ? Math.min(last.earlierThinking, thinking) : thinking;
  const anchor = { request, promptTokens: reported, earlierThinking };
  const sent = reply.outcome === "complete";
  return {
    ...anchor,
    reply: sent ? ("measure" in reply ? reply.measure : measureMessage(reply)) : NOTHING,
    outputTokens: sent ? reply.usage.output : 0,
    base: last && !isBetterBase(request, last) ? last.base : anchor,
  };
}

/** Judged by measure, so that one wrong figure from the provider does not become the base. */
function isBetterBase(request: Measure, last: Reading): boolean {
  const size = (measure: Measure): number => dot(measure, PRIOR_WEIGHTS);
  return size(request) < Math.max(size(last.base.request), size(last.request) * 0.6);
}

/**
 * The prompt size that the provider will report for `request`. `last` is the latest billed call to the same model;
 * `extendsLast` says that the request is that call's, then its reply, then anything else.
 */
export function predictPrompt(
  calibration: Calibration,
  last: Reading | undefined,
  request: Measure,
  extendsLast: boolean,
): number {
  const predicted =
    last && extendsLast
      ? last.promptTokens + predictGrowth(calibration, last, request)
      : predictAfresh(calibration, last, request);
  return Math.max(1, Math.round(predicted));
}

/** The calibration after the call `reading`. `last` and `extendsLast` are as they were for its prediction. */
export function learn(
  calibration: Calibration,
  last: Reading | undefined,
  reading: Reading,
  extendsLast: boolean,
): Calibration {
  const learned = !last
    ? observeSize(calibration, billedPart(calibration, reading), reading.promptTokens)
    : extendsLast
      ? learnFromGrowth(calibration, last, reading)
      : learnFromRewrite(calibration, last, reading);
  return { ...learned, samples: calibration.samples + 1 };
}

function predictGrowth(calibration: Calibration, last: Reading, request: Measure): number {
  const added = dot(subtractMeasures(request, last.request), calibration.weights) + replyError(calibration, last);
  return added - calibration.thinkingExpiry * closedThinking(calibration, last, request);
}

/** The estimate's error is known at two sizes. In between, it is taken to lie on the line that joins them. */
function predictAfresh(calibration: Calibration, last: Reading | undefined, request: Measure): number {
  const sizeOf = (anchor: Omit<Anchor, "promptTokens">): number =>
    dot(billedPart(calibration, anchor), calibration.weights);
  const estimate = sizeOf({ request, earlierThinking: request[AT.thinking] ?? 0 });
  if (!last) return estimate;
  const [small, large] = [sizeOf(last.base), sizeOf(last)];
  const share = large > small ? clampShare((estimate - small) / (large - small)) : 1;
  return estimate + (1 - share) * (last.base.promptTokens - small) + share * (last.promptTokens - large);
}

/** A request with the provider's fixed part, and without the thinking that has expired. */
function billedPart(
  { thinkingExpiry }: Calibration,
  { request, earlierThinking }: Omit<Anchor, "promptTokens">,
): Measure {
  return request.with(AT.request, 1).with(AT.thinking, (request[AT.thinking] ?? 0) - thinkingExpiry * earlierThinking);
}

/** The provider has counted the reply once already, as output. That beats our estimate, as far as it is all resent. */
export function replyError(
  { weights }: Calibration,
  { reply, outputTokens }: Pick<Reading, "reply" | "outputTokens">,
): number {
  const thinking = reply[AT.thinking] ?? 0;
  const visible = dot(reply.with(AT.thinking, 0), weights);
  const error = outputTokens - visible - thinking;
  if (outputTokens < visible / 2) return 0;
  if (thinking > 0) return error * clampShare(weights[AT.thinking] ?? 0);
  // Output far above the reply's text is reasoning that the provider kept to itself.
  return error > visible / 2 ? 0 : error;
}

/** The billed thinking of the turn that a new user message in `request` ends. */
function closedThinking({ weights }: Calibration, last: Reading, request: Measure): number {
  if (request[AT.userTurn] === last.request[AT.userTurn]) return 0;
  return Math.max(0, (request[AT.thinking] ?? 0) - last.earlierThinking) * (weights[AT.thinking] ?? 0);
}

function learnFromGrowth(calibration: Calibration, last: Reading, reading: Reading): Calibration {
  const added = subtractMeasures(reading.request, last.request);
  const growth = reading.promptTokens - last.promptTokens;
  const closed = closedThinking(calibration, last, reading.request);
  if (closed < 1) return observeSize(calibration, added, growth);
  // Whether the thinking expired is the larger doubt here, so the call teaches that and leaves the weights alone.
  const expected = dot(added, calibration.weights) + replyError(calibration, last);
  const trust = (0.7 * closed ** 2) / (closed ** 2 + 4 * varianceOf(expected));
  const seen = clampShare((expected - growth) / closed);
  return { ...calibration, thinkingExpiry: calibration.thinkingExpiry + trust * (seen - calibration.thinkingExpiry) };
}

/** Against the small anchor the fixed part cancels. The text is mostly what earlier calls taught, so it counts less. */
function learnFromRewrite(calibration: Calibration, { base }: Reading, reading: Reading): Calibration {
  const difference = subtractMeasures(billedPart(calibration, reading), billedPart(calibration, base));
  const variance = 2 * varianceOf(reading.promptTokens + base.promptTokens);
  return observe(calibration, difference, reading.promptTokens - base.promptTokens, variance);
}

function observeSize(calibration: Calibration, measure: Measure, tokens: number): Calibration {
  const estimate = dot(measure, calibration.weights);
  const hasUnknownPart = (measure[AT.unrecordedPrompt] ?? 0) > 0;
  const plausible = tokens > estimate / IMPLAUSIBLE && tokens < estimate * IMPLAUSIBLE;
  return plausible || hasUnknownPart ? observe(calibration, measure, tokens, varianceOf(estimate)) : calibration;
}

/** How far text of this size strays from even the best weights: framing, word by word, and by its subject. */
function varianceOf(tokens: number): number {
  return 50 + 2 * Math.abs(tokens) + (0.02 * tokens) ** 2;
}

function clampShare(share: number): number {
  return Math.min(1, Math.max(0, share));
}
