/** The root of `dist/extension.js`. Pi exits if an extension throws while loading, so all else loads inside a `try`. */

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default async function plimsoll(pi: ExtensionAPI): Promise<void> {
  try {
    (await import("./engine.ts")).activate(pi);
  } catch (error) {
    const message = `Plimsoll could not load, so Pi runs without it: ${(error as Error).message.split("\n")[0]}`;
    pi.on("session_start", (_event, { ui, hasUI }) => (hasUI ? ui.notify(message, "error") : console.error(message)));
  }
}
