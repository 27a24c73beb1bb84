import type { FailureCause } from "./failure.ts";

export interface Advice {
  /** Completes "It failed because …". */
  reason: string;
  remedy: string;
}

export const ADVICE: Record<FailureCause, Advice> = {
  overflow: {
    reason: "the request was larger than the model's window",
    remedy:
      "Go back to the larger model and run /compact before switching, or let Plimsoll fold the history to fit. If the request is under the window shown here, the server has a smaller one: set contextWindow in models.json.",
  },
  outputLimit: {
    reason: "Pi left the reply almost no room",
    remedy:
      "Pi sets the output limit from the size that the previous model reported, and asks for one token when that fills the new window. Run /compact on the larger model first, or use Plimsoll, which clears the stale size.",
  },
  truncated: {
    reason: "the provider seems to have cut the prompt without saying so",
    remedy:
      "Raise the server's context length (num_ctx in Ollama), and give the same figure as contextWindow in models.json. An extension that trims requests looks the same from here.",
  },
  signature: {
    reason: "the provider rejected the thinking in the history",
    remedy:
      "Signed thinking is valid only for the model and account that wrote it, and some models require it on each tool call. Switch at a message of your own, not in a run of tools; or turn thinking off, or run /compact.",
  },
  toolIds: {
    reason: "the provider rejected the id of an earlier tool call",
    remedy:
      "Pi rewrites other models' ids for the API that the model is declared with. Check its api in models.json, or run /compact so that the old calls are no longer sent.",
  },
  toolPairs: {
    reason: "a tool call and its result were not sent as a pair",
    remedy: "An interrupted call usually causes this. Use /tree to go back to before that call.",
  },
  images: {
    reason: "the provider rejected an image",
    remedy:
      'If the model takes only text, set its input to ["text"] in models.json, and Pi sends placeholders. Otherwise an image is too large, or there are too many.',
  },
  unsupported: {
    reason: "the model does not support something in the request",
    remedy: "The error names it. Check the model's reasoning and compat fields in models.json.",
  },
  auth: {
    reason: "the provider did not accept the credentials",
    remedy: "Run /login for this provider, or check its key.",
  },
  quota: {
    reason: "the account's credit or allowance is used up",
    remedy: "Retrying will not help. Check the plan or balance with the provider.",
  },
  rateLimit: {
    reason: "the provider's rate limit was reached",
    remedy:
      "The first call after a switch is wholly uncached, so it can use a minute's tokens at once. Wait, or compact.",
  },
  unknownModel: {
    reason: "the provider does not know the model",
    remedy: "Check the model's id and baseUrl. A local server may need the model pulled or loaded first.",
  },
  unreachable: {
    reason: "the connection failed or was cut",
    remedy: "Check the network and the provider's baseUrl, and that a local server is running.",
  },
  provider: {
    reason: "the provider was overloaded or had a fault",
    remedy: "Nothing in the request caused this. Try again.",
  },
  unknown: {
    reason: "of an error that Plimsoll does not recognise",
    remedy: "The provider's own words are the best guide.",
  },
};
