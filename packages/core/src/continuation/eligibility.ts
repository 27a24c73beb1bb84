import { overridePatterns } from "../budget/budget.ts";
import type { Settings } from "../config/schema.ts";

/** Why the settings keep a model's calls from being continued, as a sentence. Undefined if they allow it. */
export function whyNotAllowed({ enabled, nativeContinuation }: Settings, key: string): string | undefined {
  if (!enabled) return "Plimsoll is disabled.";
  if (!nativeContinuation.enabled) return "nativeContinuation.enabled is false.";
  if (!nativeContinuation.allowProviderStorage) {
    return "It has the provider store your conversation, and nativeContinuation.allowProviderStorage is false.";
  }
  const isListed = overridePatterns({ key }).some((pattern) => nativeContinuation.profiles.includes(pattern));
  return isListed ? undefined : `No entry of nativeContinuation.profiles matches ${key}.`;
}
