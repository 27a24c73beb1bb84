/** The root of `dist/extension.js`. Pi exits if an extension throws while loading, so all else loads inside a `try`. */

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { lockDown } from "./privacy/lockdown.ts";
import { guardVersion } from "./version/guard.ts";

export default async function plimsoll(pi: ExtensionAPI): Promise<void> {
  let incompatibility: string | undefined;
  try {
    const engine = await import("./engine.ts");
    incompatibility = guardVersion(pi, engine);
    engine.activate(pi, incompatibility);
  } catch (error) {
    const outcome = await keepPrivacy(pi);
    // The guard has a better explanation, and gives it itself.
    if (incompatibility) return;
    const message = `Plimsoll could not load, so ${outcome}: ${(error as Error).message.split("\n")[0]}`;
    pi.on("session_start", (_event, { ui, hasUI }) => (hasUI ? ui.notify(message, "error") : console.error(message)));
  }
}

async function keepPrivacy(pi: ExtensionAPI): Promise<string> {
  try {
    (await import("./privacy/alone.ts")).activate(pi);
    return "Pi runs without it, but for its privacy rules";
  } catch {
    lockDown(pi);
    return "nothing is sent until you install it again or remove it";
  }
}
