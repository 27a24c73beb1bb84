/** What the privacy queries return. Only `revealSecret` ever answers with a secret's value. */

import type { ContentKind } from "@plimsoll/core/history/content-kind";
import type { Basis } from "../api/session-views.ts";

export interface DestinationView {
  /** `provider/id`. */
  model: string;
  isLocal: boolean;
  /** Why it counts as local or remote, and what it may receive. */
  explanation: string;
}

/** One message of a call, or one section of its fold. */
export interface PrivateItem {
  /** The entry's id, but for a fold's own sections and the prompt that a compaction records. */
  key: string;
  /** Null for what no entry holds, such as a pin. */
  entryId: string | null;
  kind: ContentKind;
  label: string;
  /** Why some or all of it is withheld; empty if none is. */
  reasons: string[];
  secrets: number;
}

export interface PrivacyView {
  call: number;
  headline: string;
  /** `reported` if the items are the request that was really sent. */
  basis: Basis;
  destination: DestinationView;
  /** Whether secrets are replaced for this destination. */
  redacts: boolean;
  /** In order: the request, or else each message that one may hold or quote. */
  items: PrivateItem[];
}

/** A run of a message's text. `masked` is a secret that the provider would get, but that is not shown. */
export interface TextRun {
  kind: "plain" | "placeholder" | "withheld" | "masked";
  text: string;
}

export interface ReceivedPart {
  heading: string | null;
  runs: TextRun[];
  omittedCharacters: number;
}

export interface Delivery {
  provider: string;
  isLocal: boolean;
  firstCall: number;
  /** That call's reply, which names its branch. */
  firstEntryId: string;
  calls: number;
}

export interface SecretView {
  /** Names it for `revealSecret`, and says nothing of its value. */
  id: string;
  kind: string;
  /** Where it first appears. */
  entryId: string;
  label: string;
  /** The providers that were sent the value, and those that were sent a placeholder for it. */
  sentTo: Delivery[];
  keptFrom: Delivery[];
}

/** Over all of a session's branches: what was sent on an abandoned one was still sent. */
export interface SecretsView {
  headline: string;
  secrets: SecretView[];
}

/** What the settings do to a session's last call, for one destination. */
export interface PreviewRow {
  destination: DestinationView;
  replacedSecrets: number;
  exposedSecrets: number;
  withheldMessages: number;
}

export interface PrivacyPreview {
  headline: string;
  rows: PreviewRow[];
}
