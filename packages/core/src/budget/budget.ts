import type { Settings } from "../config/schema.ts";
import type { Model } from "../models/model.ts";
import { splitKey } from "../models/model.ts";

/** The most tokens that each part of a fold may take. */
export interface Shares {
  userText: number;
  workingSet: number;
  tail: number;
  conclusions: number;
  ledger: number;
  summaries: number;
  /** For each request of the user's, between folds too. */
  retrieved: number;
  project: number;
}

/** Limits on a whole request, in tokens. */
export interface Budget {
  window: number;
  outputReserve: number;
  margin: number;
  /** A fold adds nothing optional beyond this. */
  target: number;
  /** Above this a request is folded. */
  soft: number;
  /** Only a user's message that is itself too large takes a request above this. */
  hard: number;
  shares: Shares;
}

/** Some catalogues give a model's whole window as its output limit, which would leave no room for input. */
const MAX_RESERVE_SHARE = 0.25;

/** Pi takes this many tokens off the reply's room, so a smaller margin would eat into the reserve. */
const MIN_MARGIN = 4096;
const MAX_MARGIN = 8192;

/** In a small window a fold takes about half of the target, so that there is room to work before the next one. */
const SHARE_OF_TARGET = {
  workingSet: 0.3,
  tail: 0.04,
  conclusions: 0.03,
  ledger: 0.08,
  summaries: 0.12,
  retrieved: 0.06,
  project: 0.08,
};

/** The keys of the overrides that apply to a model, the weakest first. */
export function overridePatterns({ key }: Pick<Model, "key">): [string, string, string] {
  return ["*", `${splitKey(key)[0]}/*`, key];
}

export function budgetFor(model: Model, settings: Settings): Budget {
  const { overrides } = settings.modelAwareness;
  const [any, provider, exact] = overridePatterns(model);
  const limits = { ...settings.context, ...overrides[any], ...overrides[provider], ...overrides[exact] };
  const window = limits.contextWindow ?? model.contextWindow;
  const part = (share: number): number => Math.floor(window * share);

  const wanted = Math.max(limits.minimumOutputReserve, limits.preferredOutputReserve);
  const longestReply = limits.maxOutputTokens ?? (model.maxOutputTokens || wanted);
  const outputReserve = Math.min(wanted, longestReply, part(MAX_RESERVE_SHARE));
  const margin = limits.safetyMarginTokens ?? Math.min(Math.max(part(0.02), MIN_MARGIN), MAX_MARGIN, part(0.125));

  const hard = Math.max(0, Math.min(window - outputReserve - margin, part(limits.hardLimitRatio)));
  const soft = Math.min(hard, part(limits.softLimitRatio));
  const target = Math.min(soft, part(limits.targetFillRatio));
  const share = (most: number, ofTarget: number): number => Math.min(most, Math.floor(target * ofTarget));
  const shares = {
    userText: share(target, limits.userTextShare),
    workingSet: share(limits.workingSetTokens, SHARE_OF_TARGET.workingSet),
    tail: share(limits.foldTailTokens, SHARE_OF_TARGET.tail),
    conclusions: share(limits.conclusionTokens, SHARE_OF_TARGET.conclusions),
    ledger: share(limits.ledgerTokens, SHARE_OF_TARGET.ledger),
    summaries: share(limits.maxSummaryTokens, SHARE_OF_TARGET.summaries),
    retrieved: share(limits.maxRetrievedHistoryTokens, SHARE_OF_TARGET.retrieved),
    project: share(limits.maxProjectTokens, SHARE_OF_TARGET.project),
  };
  return { window, outputReserve, margin, target, soft, hard, shares };
}
