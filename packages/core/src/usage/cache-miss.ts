import { billedPromptTokens, type Usage } from "../history/message.ts";
import { duration } from "./figures.ts";

export type CacheMissCause =
  "idle" | "modelSwitch" | "compaction" | "fold" | "promptChanged" | "toolsChanged" | "unknown";

/** A billed request: a call, or one sent only to keep the cache warm. */
export interface BilledRequest {
  model: string;
  time: number;
  usage: Usage;
}

/** Something between two calls that changed what the second had in common with the first. */
export type Disturbance =
  | "compaction"
  | "fold"
  | "historyEdited"
  | "promptChanged"
  | "toolsChanged"
  | "thinkingLevel"
  /** The user wrote, in a session that would not show a change of prompt. */
  | "blindTurn";

/** What a branch's billed requests have left in the cache. */
export interface CacheState {
  last: BilledRequest;
  /** The models that have reported cache use, with the price of a cached token where a call has shown it. */
  readPrices: ReadonlyMap<string, number | undefined>;
}

export interface CacheMiss {
  /** Tokens of the previous request that were billed again. */
  tokens: number;
  /** What they cost above the price of reading them from the cache. */
  cost: number;
  /** Milliseconds since the previous billed request. */
  idle: number;
  cause: CacheMissCause;
  explanation: string;
}

/** The shortest time that the main providers promise. */
const CACHE_LIFETIME = 5 * 60_000;

/** Providers cache in blocks, so a loss this small is rounding. */
const NOISE_TOKENS = 1024;

export function cacheAfter(state: CacheState | undefined, request: BilledRequest): CacheState | undefined {
  const { model, usage } = request;
  if (billedPromptTokens(usage) <= 0) return state;
  const known = state?.readPrices ?? new Map<string, number | undefined>();
  const isNews = known.has(model) ? known.get(model) === undefined && usage.cacheRead > 0 : usesCache(usage);
  return { last: request, readPrices: isNews ? new Map(known).set(model, readPriceOf(usage)) : known };
}

/**
 * The miss that `request` paid for, if any. `keptTokens` is how much of it the previous request held too, where it is
 * not all of that one. `listedReadPrice` is for one token, and serves until a call has shown the real one.
 */
export function cacheMissOf(
  state: CacheState | undefined,
  request: BilledRequest,
  since: { disturbances: readonly Disturbance[]; keptTokens?: number },
  listedReadPrice: number,
): CacheMiss | undefined {
  const { usage, model } = request;
  if (!state) return undefined;
  // OpenAI reports no cache writes, so on a first call only its price list shows that it has a cache.
  const isPricedSwitch = state.last.model !== model && listedReadPrice > 0 && usage.cost.input > 0;
  if (!(usesCache(usage) || state.readPrices.has(model) || isPricedSwitch)) return undefined;
  const reusable = Math.min(
    billedPromptTokens(state.last.usage),
    billedPromptTokens(usage),
    since.keptTokens ?? Infinity,
  );
  const tokens = reusable - usage.cacheRead;
  if (tokens <= NOISE_TOKENS) return undefined;
  const paid = (usage.cost.input + usage.cost.cacheWrite) / (billedPromptTokens(usage) - usage.cacheRead);
  const read = readPriceOf(usage) ?? state.readPrices.get(model) ?? listedReadPrice;
  return {
    tokens,
    idle: request.time - state.last.time,
    cost: tokens * Math.max(0, paid - read),
    ...causeOf(state.last, request, since.disturbances),
  };
}

function usesCache(usage: Usage): boolean {
  return usage.cacheRead + usage.cacheWrite > 0;
}

function readPriceOf(usage: Usage): number | undefined {
  return usage.cacheRead > 0 ? usage.cost.cacheRead / usage.cacheRead : undefined;
}

/** A change that is sure to lose the cache comes before idle time, which only may. */
function causeOf(
  last: BilledRequest,
  request: BilledRequest,
  disturbances: readonly Disturbance[],
): Pick<CacheMiss, "cause" | "explanation"> {
  if (last.model !== request.model) {
    return { cause: "modelSwitch", explanation: `Switched from ${last.model}; each model has its own cache` };
  }
  const certain = CERTAIN.find(([disturbance]) => disturbances.includes(disturbance));
  if (certain) return { cause: certain[1], explanation: certain[2] };
  const idle = request.time - last.time;
  if (idle > CACHE_LIFETIME) {
    return {
      cause: "idle",
      explanation: `Idle for ${duration(idle)}; the cache usually lasts ${duration(CACHE_LIFETIME)}`,
    };
  }
  if (disturbances.includes("thinkingLevel")) {
    return {
      cause: "promptChanged",
      explanation: "The thinking level was set, and some providers cache each level apart",
    };
  }
  if (disturbances.includes("blindTurn") && request.usage.cacheRead === 0) {
    const explanation = "Lost whole as you sent a message; a restart may have changed the unrecorded system prompt";
    return { cause: "unknown", explanation };
  }
  return { cause: "unknown", explanation: `Nothing recorded changed in the ${duration(idle)} since the last call` };
}

const CERTAIN: readonly (readonly [Disturbance, CacheMissCause, string])[] = [
  ["fold", "fold", "A fold rewrote the older context, so that later calls send less"],
  ["compaction", "compaction", "A compaction put a summary before the messages that it kept"],
  ["toolsChanged", "toolsChanged", "The tools changed, and they come first in a request"],
  ["promptChanged", "promptChanged", "The system prompt changed"],
  ["historyEdited", "promptChanged", "An earlier message was edited or removed"],
];
