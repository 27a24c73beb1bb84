/** `dist/extension.js` holds a copy of this file, so it imports only types. */

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { PiMessage } from "../pi-types.ts";

/** In print mode Pi shows no notices, so they go to stderr. */
export function tell({ ui, hasUI }: ExtensionContext, message: string, level: "info" | "warning" | "error"): void {
  if (hasUI) ui.notify(`Plimsoll: ${message}`, level);
  else console.error(`Plimsoll: ${message}`);
}

/** Pi sends the original when a hook throws, so this never does. */
export function refuse(context: ExtensionContext, reason: string, aborts = true): void {
  for (const step of [(): void => void (aborts && context.abort()), (): void => tell(context, reason, "error")]) {
    try {
      step();
    } catch {
      // A context that Pi has retired throws. The harmless content that the caller returns still holds.
    }
  }
}

/** Sent only if a transport ignores the abort. */
export function harmlessMessages(): PiMessage[] {
  const timestamp = Date.now();
  return [
    { role: "system", content: "", timestamp },
    { role: "user", content: "This request was withheld. Say only that.", timestamp },
  ];
}
