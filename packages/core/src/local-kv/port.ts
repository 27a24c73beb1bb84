/** What only the runtime knows, and what a KV state is no use without. */
export interface LocalKvIdentity {
  modelRevision: string;
  runtimeRevision: string;
}

export type LocalKvAnswer = "hit" | "miss" | "rejected" | "unavailable";

/** A local runtime's KV state. The port keeps its own handles; the engine gives it fingerprints, and never text. */
export interface LocalKvPort {
  readonly contract: "local-kv-runtime-port-v1";
  identify(signal: AbortSignal): Promise<LocalKvIdentity>;
  /** Whether the runtime still holds the state of the request with this fingerprint. */
  tryReuse(fingerprint: string, signal: AbortSignal): Promise<LocalKvAnswer>;
  /** The request with this fingerprint has just been answered. */
  remember(fingerprint: string, signal: AbortSignal): Promise<void>;
}

/** Anything but a `hit` means a full replay. */
export interface LocalKvDecision {
  outcome: LocalKvAnswer;
  reason: string;
  /** Of the request that was decided on. Absent if the runtime could not be asked. */
  fingerprint?: string;
}
