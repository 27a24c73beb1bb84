import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

/**
 * Calls `handle` once a turn's tools have run, and also before a run's first turn. Pi's own `turn_end` will not do: for
 * each handler of that, and once more, Pi copies the whole session after every call.
 */
export function betweenTurns(
  pi: ExtensionAPI,
  handle: (event: unknown, context: ExtensionContext) => Promise<void> | void,
): void {
  pi.on("turn_start", handle);
  pi.on("agent_end", handle);
}
