// RPC has no command for Pi's /reload.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
  pi.registerCommand("test-reload", { handler: (_text, context) => context.reload() });
}
