import type { AssistantMessage, Usage } from "@plimsoll/core/history/message";
import type { LocalKvPort } from "@plimsoll/core/local-kv/port";
import type { PlannedRequest } from "../library/planned-request.ts";

export interface SendOptions {
  signal: AbortSignal;
  /** Given each piece of the reply's text as it arrives. */
  onText?(text: string): void;
  /** Set only while local KV reuse is on. `replay` means that no earlier state may be used. */
  localKv?: "reuse" | "replay";
}

export interface Completion {
  content: string | AssistantMessage["content"];
  /** `input` leaves out cached tokens. Without usage, the planner works from its estimates. */
  usage?: Partial<Pick<Usage, "input" | "output" | "cacheRead" | "cacheWrite">>;
  /** It stopped at the output limit, or at the provider's content filter. */
  cutShort?: boolean;
}

/** The completion callback: it sends a request to a model. Anything that it throws is a retryable failure. */
export interface Transport {
  (request: PlannedRequest, sending: SendOptions): Promise<Completion>;
  /** The base URL that it sends to. Without one, the model counts as remote. */
  endpoint?: string;
  /** What it adds to each request, as JSON. A change ends local KV reuse. */
  options?: unknown;
  localKv?: LocalKvPort;
}

/** Thrown by a transport to say more. `too-long` is retried as a smaller request, and `refused` is not worth a retry. */
export class TransportError extends Error {
  override readonly name = "TransportError";
  readonly kind: "transient" | "too-long" | "refused";

  constructor(kind: TransportError["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}
