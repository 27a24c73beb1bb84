/** What the queries about model switches return. No text in them holds a secret's value. */

import type { TokensByKind } from "@plimsoll/core/history/content-kind";
import type { Prices } from "@plimsoll/core/models/model";
import type { Advice } from "@plimsoll/core/switches/failure-advice";
import type { Basis } from "../api/session-views.ts";

export type Tone = "neutral" | "success" | "warning" | "danger";

export interface SwitchRow {
  /** The `model_change` entry or, where there is none, the new model's first reply. */
  entryId: string;
  from: string;
  to: string;
  time: number;
  /** The new model's first call, if it had any, and the last call before the change. */
  call: number | null;
  afterCall: number | null;
  tone: Tone;
  /** A few words, such as `Failed` or `No call followed`. */
  verdict: string;
}

export interface SwitchesView {
  headline: string;
  switches: SwitchRow[];
}

export interface EntryLink {
  entryId: string;
  label: string;
  tokens: number;
}

/** One consequence of a switch. */
export interface Effect {
  tone: Tone;
  text: string;
  /** Null where the text has no figure. */
  basis: Basis | null;
  /** The entries behind it, largest first. A long list is cut, and `count` is its whole length. */
  entries: EntryLink[];
  count: number;
}

export interface RequestSize {
  tokens: number;
  byKind: TokensByKind;
  basis: Basis;
  /** Set for a request that was really made. */
  call: number | null;
}

export type Aspect = "fit" | "thinking" | "images" | "privacy" | "cache";

/** The new model's first call, under Pi alone or with Plimsoll. */
export interface Outcome {
  request: RequestSize;
  effects: Record<Aspect, Effect>;
}

export interface ModelFacts {
  key: string;
  /** Null for a model that is in no catalogue. `compactsAbove` is Pi's limit, and `foldsAbove` Plimsoll's. */
  limits: { window: number; compactsAbove: number; foldsAbove: number; acceptsImages: boolean; prices: Prices } | null;
  isLocal: boolean;
  /** The billed calls that this model's estimates have learned from, and their size for the context at the switch. */
  calibration: { samples: number; tokens: number };
}

/** The calls that failed for one cause. */
export interface FailureView extends Advice {
  calls: number[];
  /** The first one's reply, and the provider's words or what shows the failure. */
  entryId: string;
  evidence: string;
  /** How many calls the new model had answered by then. Unless none, the switch is an unlikely cause. */
  answeredBefore: number;
}

export interface SwitchReport {
  headline: string;
  tone: Tone;
  notes: string[];
  /** The last call before the switch. */
  before: { model: ModelFacts; request: RequestSize } | null;
  after: ModelFacts;
  /** The call that the outcomes are of, if there is one. */
  call: number | null;
  stock: Outcome;
  /** Null if the model's window is unknown, so that nothing can be planned. */
  plimsoll: Outcome | null;
  failures: FailureView[];
}
