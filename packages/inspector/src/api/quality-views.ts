/** What the quality queries are asked, and what they return. Each array of `figures` follows the order of `sides`. */

import type { Change } from "@plimsoll/core/config/change";
import type { Figures, Metric } from "@plimsoll/core/quality/metrics";
import type { EvidenceKind } from "@plimsoll/core/quality/uses";
import type { Trial } from "./replay-views.ts";

/** A context to score. Costs are as reported for the recorded one, and simulated for a replay. */
export type Side = { kind: "recorded" } | ({ kind: "replay" } & Omit<Trial, "leafId">);

export interface QualityRequest {
  /** The default is every listed session. */
  keys?: string[];
  /** The default is the recorded context, then a replay under the settings in force. */
  sides?: Side[];
}

export interface SideView {
  side: Side;
  /** Such as `Recorded` or `Plimsoll`, with the trial's model and settings. */
  label: string;
}

export interface QualityGroup {
  /** A project's `cwd`, a recorded model's `provider/id`, or the local `YYYY-MM-DD` of a week's Monday. */
  name: string;
  sessionKeys: string[];
  figures: Figures[];
}

export interface QualitySession {
  key: string;
  id: string;
  title: string;
  cwd: string;
  startedAt: number;
  /** Of all its calls, copied ones too. */
  figures: Figures[];
  /** Those that it copied from another of the sessions. Totals and groups count them once. */
  copiedCalls: number;
  /** Those on its oldest branches, if it has too many. */
  unscoredCalls: number;
}

/** A session that is in none of the figures. `message` may hold a path. */
export interface QualityFailure {
  key: string;
  title: string;
  message: string;
}

export interface QualityView {
  /** The answer, in a sentence or two. It holds no text, title or path. */
  headline: string;
  sides: SideView[];
  /** What each of a `Figures`' rates is. */
  metrics: readonly Metric[];
  totals: Figures[];
  /** Newest first. */
  sessions: QualitySession[];
  /** The most calls first. */
  byProject: QualityGroup[];
  byModel: QualityGroup[];
  /** Oldest first. */
  byWeek: QualityGroup[];
  failures: QualityFailure[];
  /** What the figures do and do not say. They hold no text, title or path. */
  assumptions: string[];
}

export interface CurvePoint {
  label: string;
  /** It is the settings in force, and changes nothing. */
  isCurrent: boolean;
  /** What would apply it: as `KEY=VALUE` for a trial, and as changes for `changeSetting`. */
  set: string[];
  changes: Change[];
  figures: Figures;
  /** No other point both costs no more and recalls no less, while being better at one. */
  isEfficient: boolean;
}

export interface CurveView {
  /** The smallest budgets first, and the settings in force last. */
  points: CurvePoint[];
  recorded: Figures;
  failures: QualityFailure[];
}

export interface LostText {
  text: string;
  /** The newest entry before the call that held it. */
  entryId: string;
}

export interface MissView {
  /** Counts from 1, as in the `context` query. */
  call: number;
  /** The reply that used the text. It also names the call's branch, as a `leafId`. */
  entryId: string;
  kind: EvidenceKind;
  path: string | null;
  /** The first of what was lost, and how many strings were lost of how many that were used. */
  lost: LostText[];
  lostCount: number;
  usedCount: number;
}

export interface MissesView {
  figures: Figures;
  /** In the order of the calls. */
  misses: MissView[];
}
