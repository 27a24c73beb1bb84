import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { settledUsage } from "./steps.ts";

/** A Pi extension whose command tells what Pi's process has used. */
export default function usageCommand(pi: ExtensionAPI): void {
  pi.registerCommand("bench-usage", { handler: async (_, { ui }) => ui.notify(JSON.stringify(await settledUsage())) });
}
