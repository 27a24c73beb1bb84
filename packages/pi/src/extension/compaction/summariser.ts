import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Summariser } from "@plimsoll/core/compaction/model-run";
import type { SummaryRequest } from "@plimsoll/core/compaction/prompt";
import type { Settings } from "@plimsoll/core/config/schema";
import { textOf } from "@plimsoll/core/history/message";
import { untilAborted } from "@plimsoll/engine/until-aborted";
import type { PiMessageOf, PiModel } from "../pi-types.ts";

type Reply = PiMessageOf<"assistant">;

const COMPACTION = { kind: "compaction", role: "summariser", timeoutKey: "compaction.timeoutMs" };

export interface SummariserOptions {
  pi: ExtensionAPI;
  registry: ExtensionContext["modelRegistry"];
  model: PiModel;
  /** A model that must think needs far more than the summary's length. */
  maxOutputTokens: number;
  settings: Pick<Settings["compaction"], "maxConcurrentSegments" | "timeoutMs" | "stallTimeoutMs">;
  /** For calls that are no compaction's: the kind of their spend, and what errors call the model and its time limit. */
  purpose?: typeof COMPACTION;
  /** The user's, or the end of the session. */
  signal: AbortSignal;
  /** Awaited before each call. It may hold the call back, or throw to end the run. */
  beforeCall(signal: AbortSignal): Promise<void>;
}

/** For the whole run, so that one hiccup does not waste the other segments, and an outage is not waited out. */
const RETRIES = 2;
const RETRY_DELAY_MS = 1000;
const LONGEST_CAUSE = 300;
const TRANSIENT = /\b(?:408|429|5\d\d)\b|overloaded|rate.?limit|connection|network|socket|terminated|fetch failed/i;

/** The calls of one compaction, made with the user's credentials. Each one's spend goes into the session. */
export class PiSummariser implements Summariser {
  readonly concurrency: number;
  calls = 0;
  cost = 0;
  readonly #options: SummariserOptions;
  readonly #purpose: typeof COMPACTION;
  readonly #ended = new AbortController();
  readonly #signal: AbortSignal;
  readonly #deadline: NodeJS.Timeout;
  #retries = 0;

  constructor(options: SummariserOptions) {
    const { maxConcurrentSegments, timeoutMs } = options.settings;
    this.#options = options;
    this.#purpose = options.purpose ?? COMPACTION;
    const { role, timeoutKey } = this.#purpose;
    this.concurrency = maxConcurrentSegments;
    this.#signal = AbortSignal.any([options.signal, this.#ended.signal]);
    this.#deadline = setTimeout(() => this.#end(`the ${role} took longer than ${timeoutKey}`), timeoutMs);
  }

  async complete(request: SummaryRequest): Promise<{ text: string; cutShort: boolean }> {
    for (;;) {
      const reply = await untilAborted(this.#signal, () => this.#call(request));
      if (reply.stopReason !== "error" && reply.stopReason !== "aborted") {
        return { text: textOf(reply), cutShort: reply.stopReason === "length" };
      }
      const cause = (reply.errorMessage ?? "no reason given").replace(/\s+/g, " ").slice(0, LONGEST_CAUSE);
      if (!TRANSIENT.test(cause) || this.#retries++ >= RETRIES)
        throw new Error(`the ${this.#purpose.role} failed (${cause})`);
      await untilAborted(this.#signal, () => sleep(RETRY_DELAY_MS, undefined, { signal: this.#signal }));
    }
  }

  /** Stops the calls that are still open. */
  close(): void {
    this.#end("the run is over");
  }

  #end(reason: string): void {
    clearTimeout(this.#deadline);
    this.#ended.abort(new Error(reason));
  }

  async #call({ system, prompt }: SummaryRequest): Promise<Reply> {
    const { pi, registry, model, maxOutputTokens, settings, beforeCall } = this.#options;
    await beforeCall(this.#signal);
    this.#signal.throwIfAborted();
    this.calls++;
    const { kind, role } = this.#purpose;
    const stall = setTimeout(() => this.#end(`the ${role} stalled`), settings.stallTimeoutMs).unref();
    try {
      const stream = registry.streamSimple(
        model,
        { systemPrompt: system, messages: [{ role: "user", content: prompt, timestamp: Date.now() }] },
        // No later request starts like this one, so a cache write would be wasted.
        {
          signal: this.#signal,
          maxTokens: maxOutputTokens,
          cacheRetention: "none",
          sessionId: randomUUID(),
          maxRetries: 0,
        },
      );
      for await (const _event of stream) stall.refresh();
      const reply = await stream.result();
      const { provider, usage } = reply;
      this.cost += usage.cost.total;
      if (usage.totalTokens > 0) pi.appendUsage({ kind, provider, model: reply.model, usage });
      return reply;
    } finally {
      clearTimeout(stall);
    }
  }
}
