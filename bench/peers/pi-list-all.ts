/** Pi's own listing. It prints the time of the call alone, without Node's start or the import. */

import type * as Pi from "@earendil-works/pi-coding-agent";

// The package's index would load the whole agent, and count against the peer's memory.
const module = new URL("core/session-manager.js", import.meta.resolve("@earendil-works/pi-coding-agent"));
const { SessionManager }: typeof Pi = await import(module.href);

const started = performance.now();
const { length } = await SessionManager.listAll();
console.log(JSON.stringify({ sessions: length, seconds: (performance.now() - started) / 1000 }));
