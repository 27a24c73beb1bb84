import { PrefixFingerprint } from "../adapter/prefix-fingerprint.ts";
import type { LocalKvDecision, LocalKvPort } from "./port.ts";

const REASONS = {
  first: "No earlier request is known.",
  "scope-changed": "The model, its revision, the runtime, an option or the privacy policy changed.",
  "prefix-changed": "The request does not start with the last one.",
  hit: "The runtime holds the last request, which this one starts with.",
  miss: "The runtime no longer holds the last request.",
  rejected: "The runtime refused to reuse its state.",
  unavailable: "The runtime cannot reuse its state now.",
};

/** Decides, call by call, whether one session may reuse a port's state. A fault of the port only costs a replay. */
export class LocalKvReuse {
  readonly #prefixes = new PrefixFingerprint();

  /** `scope` and `items` are taken after privacy. */
  async decide(
    port: LocalKvPort,
    { scope, items }: { scope: unknown; items: readonly unknown[] },
    signal: AbortSignal,
  ): Promise<LocalKvDecision> {
    try {
      const match = this.#prefixes.advance([port.contract, await port.identify(signal), scope], items);
      const { fingerprint } = match;
      if (match.relation !== "extends") return { outcome: "miss", reason: REASONS[match.relation], fingerprint };
      const outcome = await port.tryReuse(match.prefix.fingerprint, signal);
      return { outcome, reason: REASONS[outcome], fingerprint };
    } catch (error) {
      return { outcome: "unavailable", reason: `The runtime could not be asked: ${String(error)}` };
    }
  }
}
