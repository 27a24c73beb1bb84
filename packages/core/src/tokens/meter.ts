import { type Calibration, COLD_CALIBRATION, carryOver } from "./calibration.ts";
import type { Measure } from "./measure.ts";
import { learn, predictPrompt, type Reading, type Reply, readingOf } from "./prediction.ts";

interface Gauge {
  calibration: Calibration;
  last?: Reading;
}

/** Prediction along one branch, across model switches. Plain JSON, never changed in place. */
export interface Meter {
  /** By `provider/id`. Start from stored calibrations by listing them here. */
  gauges: Readonly<Record<string, Gauge>>;
  /** The model of the last billed call. */
  model?: string;
}

export interface MeteredRequest {
  model: string;
  measure: Measure;
  /** Whether it is the last billed request, then that call's reply, then anything else. */
  extendsLast: boolean;
}

export const NEW_METER: Meter = { gauges: {} };

export function calibrationFor(meter: Meter, model: string): Calibration {
  return gaugeFor(meter, model).calibration;
}

export function predictCall(meter: Meter, { model, measure, extendsLast }: MeteredRequest): number {
  const { calibration, last } = gaugeFor(meter, model);
  return predictPrompt(calibration, last, measure, extendsLast && model === meter.model);
}

/** The meter after a call. It is the same object if the call was not billed. */
export function recordCall(meter: Meter, request: MeteredRequest, reply: Reply): Meter {
  const { model, measure, extendsLast } = request;
  const { calibration, last: own } = meter.gauges[model] ?? { calibration: calibrationFor(meter, model) };
  const last = readingOf(measure, reply, own);
  if (!last) return meter;
  const learned = learn(calibration, own, last, extendsLast && model === meter.model);
  return { model, gauges: { ...meter.gauges, [model]: { calibration: learned, last } } };
}

/** A model's own gauge; before its first call, what it can borrow from the model used last. */
function gaugeFor(meter: Meter, model: string): Gauge {
  const own = meter.gauges[model];
  if (own) return own;
  const lender = meter.model === undefined ? undefined : meter.gauges[meter.model];
  if (!lender) return { calibration: COLD_CALIBRATION };
  const related = areRelated(model, meter.model ?? "");
  return { calibration: carryOver(lender.calibration, related), last: related ? lender.last : undefined };
}

/** `stral` stands for Mistral, Codestral and their kin. */
const FAMILY = /claude|gpt|gemini|gemma|deepseek|qwen|llama|stral|grok|kimi|glm|minimax/;

/** A family tends to share a tokenizer, whoever serves it. Names that show none may be aliases for one model. */
function areRelated(a: string, b: string): boolean {
  const family = (key: string): string | undefined =>
    key
      .slice(key.lastIndexOf("/") + 1)
      .toLowerCase()
      .match(FAMILY)?.[0];
  return family(a) === family(b);
}
