import type { AssistantMessage, Message } from "../history/message.ts";
import type { Model } from "../models/model.ts";
import type { CapabilitySource } from "./capabilities.ts";

/** A runtime's active branch, whole: from its root, and with nothing compacted away. */
export interface HistorySnapshot {
  contract: "runtime-history-v1";
  /**
   * Return the same array for as long as it only grows, and the engine reads just what is new. After any other change
   * return a new array. Never change a message in place. One that is withdrawn stays, as a note with no content.
   */
  messages: readonly Message[];
  /** When the runtime last refreshed the provider's cache without making a call, in epoch milliseconds. */
  cacheWarmedAt?: number;
}

/** What the planner reads: the one way into the engine, for Pi, replay and other runtimes. */
export interface RuntimeAdapter {
  readonly contract: "runtime-adapter-v1";
  readonly runtimeId: string;
  /** What relative paths in tool calls start from. */
  readonly workingDirectory: string;
  snapshotHistory(): HistorySnapshot;
  /** The model that the next call goes to. */
  currentModel(): Model;
}

/** Why a call gave no reply. The history is as it was before the call. */
export interface CallFailure {
  ok: false;
  code: "transport-failed" | "privacy-enforcement-failed" | "request-too-large" | "aborted" | "adapter-closed";
  /** Whether the same call may succeed if it is simply made again. */
  retryable: boolean;
  message: string;
}

export type CallResult = { ok: true; reply: AssistantMessage } | CallFailure;

/** The whole of `runtime-adapter-v1`: a runtime that also makes the calls. The conformance kit checks one of these. */
export interface CompletingAdapter extends RuntimeAdapter, CapabilitySource {
  /** Plans and filters the next call, sends it, and appends the reply to the history. */
  complete(options?: { signal?: AbortSignal }): Promise<CallResult>;
  /** Forgets all that was derived from the stored history, and reads that again without changing it. */
  rebuildDerivedState(): void | Promise<void>;
  /** May be repeated. Afterwards `complete` gives `adapter-closed`, and `snapshotHistory` throws. */
  shutdown(): void | Promise<void>;
}

export function callFailure(code: CallFailure["code"], cause: unknown, retryable = false): CallFailure {
  return { ok: false, code, retryable, message: cause instanceof Error ? cause.message : String(cause) };
}
