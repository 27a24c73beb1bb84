/** A Pi extension, loaded once before Plimsoll and once after it, that times what happens in between. */

import { appendFileSync } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export type Timing = { loadMs: number } | { hookMs: number; copyMs: number; afterUser: boolean };

const clock = globalThis as { plimsollTimer?: { started: number; copyMs: number; afterUser: boolean } };

function report(timing: Timing): void {
  appendFileSync(process.env.TIMINGS ?? "", `${JSON.stringify(timing)}\n`);
}

export function before(pi: ExtensionAPI): void {
  pi.on("context_with_system", ({ messages }) => {
    // This is what Pi itself does on each call, with or without a handler.
    const copyStarted = performance.now();
    structuredClone(messages);
    const started = performance.now();
    clock.plimsollTimer = { started, copyMs: started - copyStarted, afterUser: messages.at(-1)?.role === "user" };
  });
  clock.plimsollTimer = { started: performance.now(), copyMs: 0, afterUser: false };
}

export function after(pi: ExtensionAPI): void {
  report({ loadMs: performance.now() - (clock.plimsollTimer?.started ?? 0) });
  pi.on("context_with_system", () => {
    const { started = 0, copyMs = 0, afterUser = false } = clock.plimsollTimer ?? {};
    report({ hookMs: performance.now() - started, copyMs, afterUser });
  });
}
