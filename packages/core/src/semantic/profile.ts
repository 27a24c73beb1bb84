import type { Settings } from "../config/schema.ts";
import { clearanceFor, type Policy, whyClosed } from "../privacy/destination.ts";

/** Where vectors come from. */
export type EmbeddingSource =
  | { kind: "hub"; name: string }
  | { kind: "folder"; name: string }
  | { kind: "endpoint"; name: string; endpoint: string; model: string; apiKeyVariable: string };

export interface Profile {
  source: EmbeddingSource;
  isRemote: boolean;
  /** What the source may be given, of a history and of a query alike. */
  policy: Policy;
}

export function isSemantic({ enabled, retrieval }: Settings): boolean {
  return enabled && retrieval.semantic;
}

/** What the settings ask for. Throws, naming the remedy, if they ask for something that may not be used. */
export function profileOf(settings: Settings): Profile {
  const { staticModel, endpoint, provider, model, apiKeyVariable, remoteProfiles } = settings.retrieval.embedding;
  if (endpoint === "") {
    // A static model runs in this process, so the filter has nothing to keep from it.
    const { policy } = clearanceFor({ provider }, { ...settings, enabled: false });
    return {
      source: { kind: /^\w[\w.-]*\//.test(staticModel) ? "hub" : "folder", name: staticModel },
      isRemote: false,
      policy,
    };
  }
  if (!provider || !model)
    throw new Error("An endpoint needs retrieval.embedding.provider and retrieval.embedding.model.");
  const name = `${provider}/${model}`;
  const { locality, reason, policy } = clearanceFor({ provider, model, endpoint }, settings);
  const isRemote = locality === "remote";
  if (isRemote && !settings.privacy.enabled) throw new Error(`${name} is remote, and privacy.enabled is off.`);
  if (isRemote && !remoteProfiles.includes(name)) {
    throw new Error(
      `${name} is remote, as ${reason}. To send it your sessions' text, add it to retrieval.embedding.remoteProfiles.`,
    );
  }
  const closed = whyClosed(policy);
  if (closed) throw new Error(`Nothing is sent to ${name}: ${closed}.`);
  return { source: { kind: "endpoint", name, endpoint, model, apiKeyVariable }, isRemote, policy };
}

/** What the user is told of any fault. */
export function lexicalNotice(error: unknown): string {
  return `Semantic retrieval is unavailable, so only words are matched. ${(error as Error).message}`;
}
