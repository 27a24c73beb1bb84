import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

type Registry = ExtensionContext["modelRegistry"];
type Provider = NonNullable<ReturnType<Registry["getProvider"]>>;

export type StreamFunction = Provider["streamSimple"];
export type StreamArguments = Parameters<StreamFunction>;
export type Stream = ReturnType<StreamFunction>;

/** Codex and Azure have API names of their own. Pi itself continues on Codex's WebSocket. */
export const RESPONSES_API = "openai-responses";

/** Options that only a provider's `stream` takes. Pi sends calls of both kinds to a registered `streamSimple`. */
const API_OPTIONS = ["reasoningEffort", "reasoningSummary", "serviceTier"];

/** Stands around one provider's stream at a time, and leaves Pi's registry as it found it. */
export class ProviderWrapper {
  readonly #around: (inner: StreamFunction, ...call: StreamArguments) => Stream;
  #installed: { provider: string; streamSimple: StreamFunction; formerApi: string | undefined } | undefined;

  constructor(around: (inner: StreamFunction, ...call: StreamArguments) => Stream) {
    this.#around = around;
  }

  /** Whether registering would displace what another extension has registered. */
  wouldDisplace(registry: Registry, provider: string): boolean {
    if (registry.getRegisteredNativeProvider(provider)) return true;
    const { streamSimple, api, models } = registry.getRegisteredProviderConfig(provider) ?? {};
    if (streamSimple) return streamSimple !== this.#installed?.streamSimple;
    return api ? api !== RESPONSES_API : models !== undefined;
  }

  install(registry: Registry, provider: string): void {
    if (this.#installed?.provider === provider && registry.getRegisteredProviderConfig(provider)?.streamSimple) return;
    this.remove(registry);
    const original = registry.getProvider(provider);
    if (!original) return;
    const streamSimple: StreamFunction = (model, context, options) =>
      API_OPTIONS.some((name) => options && name in options)
        ? original.stream(model, context, options)
        : this.#around((...call) => original.streamSimple(...call), model, context, options);
    const formerApi = registry.getRegisteredProviderConfig(provider)?.api;
    registry.registerProvider(provider, { api: RESPONSES_API, streamSimple });
    this.#installed = { provider, streamSimple, formerApi };
  }

  remove(registry: Registry): void {
    const installed = this.#installed;
    if (!installed) return;
    this.#installed = undefined;
    const { streamSimple, api: _ours, ...others } = registry.getRegisteredProviderConfig(installed.provider) ?? {};
    if (streamSimple !== installed.streamSimple) return;
    // Pi merges all registrations of a provider, and can only remove the lot.
    registry.unregisterProvider(installed.provider);
    if (installed.formerApi || Object.keys(others).length > 0) {
      registry.registerProvider(installed.provider, { ...others, api: installed.formerApi });
    }
  }
}
