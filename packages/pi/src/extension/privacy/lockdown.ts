import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { harmlessMessages, refuse } from "./refusal.ts";

const REASON = "Nothing was sent, because the privacy check could not load. Install Plimsoll again, or remove it.";

/** With no filter at all, nothing may leave: the user still counts on one. */
export function lockDown(pi: ExtensionAPI): void {
  pi.on("context_with_system", (_event, context) => {
    refuse(context, REASON);
    return { messages: harmlessMessages() };
  });
  pi.on("before_provider_request", () => ({}));
  pi.on("session_before_compact", (_event, context) => {
    refuse(context, REASON, false);
    return { cancel: true };
  });
  pi.on("session_before_tree", ({ preparation }, context) => {
    if (preparation.userWantsSummary) refuse(context, REASON, false);
    return { cancel: preparation.userWantsSummary };
  });
}
