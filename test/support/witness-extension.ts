// Loaded last, it writes down each payload as Pi would send it without continuation.
// /wrapped lists what extensions have registered for the `openai` provider.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
  pi.on("before_provider_request", ({ payload }, { cwd }) => {
    appendFileSync(join(cwd, "../payloads.jsonl"), `${JSON.stringify(payload)}\n`);
  });
  pi.registerCommand("wrapped", {
    async handler(_text, { ui, modelRegistry }) {
      const fields = Object.entries(modelRegistry.getRegisteredProviderConfig("openai") ?? {});
      ui.notify(fields.flatMap(([name, value]) => (value === undefined ? [] : name)).join(" "));
    },
  });
}
