import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Destination } from "@plimsoll/core/privacy/destination";
import { modelKey } from "../../session/messages.ts";

export type SelectedModel = ExtensionContext["model"];

/** Where Pi's models really are. A provider's credentials may name another endpoint than its model does. */
export class Destinations {
  readonly #redirects = new Map<string, string | undefined>();

  of(model: SelectedModel): Destination {
    return {
      provider: model?.provider ?? "",
      model: model?.id,
      endpoint: this.#redirects.get(modelKey(model?.provider, model?.id)) ?? model?.baseUrl,
      router: model?.api === "pi-virtual",
    };
  }

  /** Asking for credentials may run a command, so do this only for a model that could be local. */
  async resolve(model: NonNullable<SelectedModel>, { modelRegistry }: ExtensionContext): Promise<void> {
    const auth = await modelRegistry.getApiKeyAndHeaders(model);
    if (auth.ok) this.#redirects.set(modelKey(model.provider, model.id), auth.baseUrl);
  }
}
