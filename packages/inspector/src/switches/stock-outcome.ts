/** The first call after a switch under Pi alone: as it was recorded, or as it would go. */

import { promptTokens } from "@plimsoll/core/history/message";
import { forecastStockPi, type HeldMessage, type StockForecast } from "@plimsoll/core/switches/stock-pi";
import { AT, CHARACTER_FEATURES } from "@plimsoll/core/tokens/features";
import { sumOfKinds } from "@plimsoll/core/tokens/measure";
import { sum } from "@plimsoll/core/usage/apportion";
import { piecesOf } from "@plimsoll/core/usage/attribution";
import { whole } from "@plimsoll/core/usage/figures";
import type { SizedPiece } from "@plimsoll/core/usage/piece";
import { addInto, totalOf } from "@plimsoll/core/usage/tokens-by-kind";
import type { ModelView } from "../api/session-views.ts";
import type { AnalysedCall } from "../session/call-analysis.ts";
import { presentKinds } from "../session/call-point.ts";
import { measuresOfPart } from "../session/open-session-records.ts";
import { isSystemPart, type Part, type RequestPiece } from "../session/request-pieces.ts";
import { cacheAsBilled, cacheAt } from "./cache-effects.ts";
import { type Draft, imagesAt, recordedSize, sharesOf, thinkingAt } from "./draft.ts";
import { amountOf, type Finding, finding } from "./effects.ts";
import type { Moment } from "./moment.ts";
import type { RequestSize } from "./switch-views.ts";

type Held = HeldMessage & SizedPiece<RequestPiece>;

const UNKNOWN_WINDOW = finding("neutral", "The model is in no catalogue, so its window is not known.");

/** `calls` are the new model's, from the first. */
export function recordedStock(moment: Moment, calls: [AnalysedCall, ...AnalysedCall[]], privacy: Finding): Draft {
  const findings = {
    fit: recordedFit(moment, calls),
    cache: cacheAsBilled(calls),
    thinking: thinkingAt(moment),
    images: imagesOf(moment, moment.parts),
    privacy,
  };
  return { request: recordedSize(calls[0]), findings, gist: "" };
}

/** Pi compacts before the first call, or after it has overflowed. */
function recordedFit({ model }: Moment, calls: [AnalysedCall, ...AnalysedCall[]]): Finding {
  const [first] = calls;
  const answeredAt = calls.findIndex(({ record }) => record.outcome === "complete");
  const compacted = calls.slice(0, answeredAt < 0 ? undefined : answeredAt + 1).find((call) => call.compacted);
  if (compacted?.removal && compacted.removal.call === compacted.number) {
    const shares = sharesOf(compacted.removal.pieces);
    return finding(
      "warning",
      `A summary replaced ${amountOf(shares)} before call ${compacted.number}.`,
      "estimated",
      shares,
    );
  }
  if (!model) return UNKNOWN_WINDOW;
  const { tokens, basis } = recordedSize(first);
  const over = tokens - model.contextWindow;
  return over > 0
    ? finding(
        "danger",
        `The request was ${whole(over)} tokens over the window.`,
        basis,
        sharesOf(piecesOf(first.attribution)),
      )
    : finding("success", `Everything fitted, with ${whole(-over)} tokens to spare.`, basis);
}

export function imaginedStock(moment: Moment, { contextWindow, reserve }: ModelView, privacy: Finding): Draft {
  const context = piecesOf(moment.sizeFor(moment.to)).map(heldOf);
  const window = contextWindow ?? Number.POSITIVE_INFINITY;
  const forecast = forecastStockPi(context, countedByPi(moment, context), { window, reserve });
  const gone = new Set(forecast.compaction === "made" ? forecast.summarised : []);
  const kept = context.filter((held) => !gone.has(held));
  const { tokens } = forecast;
  const byKind = presentKinds(kept.reduce((total, held) => addInto(total, held.byKind), {}));
  const { fit, gist } = contextWindow
    ? judge(forecast, window, context)
    : { fit: UNKNOWN_WINDOW, gist: `would send ${whole(tokens)} tokens, if they fit` };
  const request: RequestSize = { tokens, byKind, basis: "estimated", call: null };
  const findings = {
    fit,
    cache:
      forecast.failure === "overflow"
        ? finding("neutral", "A refused request is not billed.")
        : cacheAt(moment, request, gone.size > 0),
    thinking: thinkingAt(moment),
    images: imagesOf(
      moment,
      kept.flatMap(({ piece }) => piece.part ?? []),
    ),
    privacy,
  };
  return { request, findings, gist };
}

function heldOf(sized: SizedPiece<RequestPiece>): Held {
  const { part } = sized.piece;
  const role = !part || isSystemPart(part) ? "system" : part.entry.role === "toolResult" ? "toolResult" : "other";
  return { ...sized, role, tokens: totalOf(sized.byKind), characters: part ? charactersOf(part) : 0 };
}

/** Thinking is measured in tokens, so it is turned back at Pi's own rate. */
function charactersOf(part: Part): number {
  const measure = sumOfKinds(measuresOfPart(part));
  return sum(measure.slice(0, CHARACTER_FEATURES)) + 4 * (measure[AT.thinking] ?? 0);
}

/** Pi trusts the last reported size, whichever model reported it, unless a compaction came since. */
function countedByPi({ lastBilled }: Moment, context: readonly Held[]): number | "stale" {
  if (!lastBilled) return sum(context.map(({ tokens }) => tokens));
  const { usage, record } = lastBilled;
  const later = context.filter(({ piece }) => (piece.part?.entry.offset ?? 0) > record.offset);
  if (later.some(({ piece }) => piece.part?.entry.compaction)) return "stale";
  return promptTokens(usage) + usage.output + sum(later.map(({ tokens }) => tokens));
}

function judge(forecast: StockForecast<Held>, window: number, context: Held[]): { fit: Finding; gist: string } {
  const { compaction, failure, tokens, summaryRequest } = forecast;
  const older = sharesOf(forecast.summarised);
  const attempt = {
    none: "",
    made: `Pi first has the new model summarise ${amountOf(older)}; the summary adds to the size shown. `,
    failed: `Pi tries to compact, but the text to summarise (${whole(summaryRequest)} tokens) does not fit either. `,
  }[compaction];
  if (failure === "overflow") {
    const text = `${attempt}The request is ${whole(tokens - window)} tokens over the window.`;
    return { fit: finding("danger", text, "estimated", sharesOf(context)), gist: "would overflow the window" };
  }
  if (failure) {
    const text = `${attempt}By Pi's count the window is full, so it limits the reply to one token.`;
    return { fit: finding("danger", text, "estimated", sharesOf(context)), gist: "would limit the reply to one token" };
  }
  if (compaction !== "none") {
    return { fit: finding("warning", attempt.trim(), "estimated", older), gist: "would have to compact first" };
  }
  const text = `Everything fits, with ${whole(window - tokens)} tokens to spare.`;
  return { fit: finding("success", text, "estimated"), gist: `would send all ${whole(tokens)} tokens` };
}

function imagesOf(moment: Moment, parts: readonly Part[]): Finding {
  return imagesAt(
    moment,
    parts.map((part) => ({ entryId: part.entry.id, measures: measuresOfPart(part) })),
  );
}
