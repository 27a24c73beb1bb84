import { cachePricesOf } from "../budget/cache-prices.ts";
import type { Branch } from "../history/branch.ts";
import { type AssistantMessage, promptTokens } from "../history/message.ts";
import type { Model } from "../models/model.ts";
import { type Calibration, COLD_CALIBRATION, tokensOf } from "../tokens/calibration.ts";
import { AT } from "../tokens/features.ts";
import type { Measure } from "../tokens/measure.ts";
import {
  calibrationFor,
  type Meter,
  type MeteredRequest,
  NEW_METER,
  predictCall,
  recordCall,
} from "../tokens/meter.ts";
import type { Charge } from "./account.ts";
import { AS_STORED, type Layout } from "./layout.ts";
import { nativeMeasure, requestMeasure } from "./request.ts";

/** `native` is the runtime's own context. */
export type Sending = Layout | "native";

/** What a call is expected to be. */
export interface Forecast extends Charge {
  request: MeteredRequest;
  foldId: string | null;
  /** How many of the branch's messages it covers. */
  length: number;
}

/** Stands in where a catalogue does not say how long a cache lives. */
const USUAL_CACHE_LIFETIME_MS = 3_600_000;

export function cacheLifetimeOf(model: Model): number {
  return model.cacheLifetimeMs ?? USUAL_CACHE_LIFETIME_MS;
}

/** No tokenizer counts text at less than this share of the uncalibrated estimate. */
const LEAST_OF_COLD = 0.6;

/** Predicts a call's size, and how much of it the provider has cached, from the last call that it billed. */
export class Forecaster {
  readonly #stored: (model: string) => Calibration | undefined;
  readonly #reused = new Set<string>();
  #meter: Meter = NEW_METER;
  #billed: { model: string; foldId: string | null; tokens: number; time: number; length: number } | undefined;

  constructor(storedCalibration: (model: string) => Calibration | undefined) {
    this.#stored = storedCalibration;
  }

  calibration(model: string): Calibration {
    const calibration = this.#meter.gauges[model] ? undefined : this.#stored(model);
    if (calibration) {
      this.#meter = { ...this.#meter, gauges: { ...this.#meter.gauges, [model]: { calibration } } };
      this.#reused.add(model);
    }
    return calibrationFor(this.#meter, model);
  }

  isReused(model: string): boolean {
    return this.#reused.has(model);
  }

  /** The size of a request that does not extend the last one. */
  predict(model: string, measure: Measure): number {
    return this.#size({ model, measure, extendsLast: false });
  }

  forecast(branch: Branch, sending: Sending, model: Model, clock: { now: number; warmedAt: number }): Forecast {
    const { length } = branch;
    const billed = this.#billed;
    const foldId = sending === "native" ? null : sending.foldId;
    const extendsLast = billed?.foldId === foldId && (foldId !== null || billed.length > branch.compactionAt);
    const request = { model: model.key, measure: measureOf(branch, sending, model.key, length), extendsLast };
    const calibration = this.calibration(model.key);
    const tokens = this.#size(request);
    const whole = requestMeasure(branch, AS_STORED, model.key);
    const wholeTokens = tokens + tokensOf(whole, calibration) - tokensOf(request.measure, calibration);
    const idle = clock.now - Math.max(billed?.time ?? 0, clock.warmedAt);
    const cacheAlive = billed?.model === model.key && idle <= cacheLifetimeOf(model);
    const cached = cacheAlive && extendsLast ? billed.tokens : 0;
    const prices = cachePricesOf(model.prices);
    return { request, foldId, length, tokens, cached, wholeTokens, cacheAlive, window: model.contextWindow, prices };
  }

  /** Learns from a reply. Returns the size of its request, or zero if the provider never took it. */
  record(
    { request, foldId, length, tokens: expected }: Pick<Forecast, "request" | "foldId" | "length" | "tokens">,
    reply: AssistantMessage,
  ): number {
    this.#meter = recordCall(this.#meter, request, reply);
    const tokens = promptTokens(reply.usage) || (reply.outcome === "complete" ? expected : 0);
    if (tokens > 0) this.#billed = { model: request.model, foldId, tokens, time: reply.time, length };
    return tokens;
  }

  /** Starts again from a stored reply whose request is known, or from none. A journalled call has taught already. */
  anchor(branch: Branch, call?: { at: number; model: string; sending: Sending; isJournalled: boolean }): void {
    this.#billed = undefined;
    const reply = call && branch.at(call.at);
    if (!call || reply?.role !== "assistant") return;
    const { at, model, sending } = call;
    const request = { model, measure: measureOf(branch, sending, model, at), extendsLast: false };
    const reported = promptTokens(reply.usage);
    // So small a figure is that of a folded request whose journal is lost, and says nothing of this one.
    if (!call.isJournalled && reported > 0 && reported < leastTokensOf(request.measure)) return;
    const calibration = this.calibration(model);
    const foldId = sending === "native" ? null : sending.foldId;
    this.record({ request, foldId, length: at, tokens: this.predict(model, request.measure) }, reply);
    const { gauges } = this.#meter;
    if (call.isJournalled && calibration.samples > 0 && gauges[model]) {
      this.#meter = { ...this.#meter, gauges: { ...gauges, [model]: { ...gauges[model], calibration } } };
    }
  }

  /** A server that cuts a long prompt reports only what it kept, and that must not make the history look small. */
  #size(request: MeteredRequest): number {
    return Math.max(predictCall(this.#meter, request), leastTokensOf(request.measure));
  }
}

function leastTokensOf(measure: Measure): number {
  const text = measure.with(AT.thinking, 0).with(AT.unrecordedPrompt, 0).with(AT.image, 0).with(AT.megapixel, 0);
  return Math.round(tokensOf(text, COLD_CALIBRATION) * LEAST_OF_COLD);
}

function measureOf(branch: Branch, sending: Sending, model: string, length: number): Measure {
  return sending === "native" ? nativeMeasure(branch, model, length) : requestMeasure(branch, sending, model, length);
}
