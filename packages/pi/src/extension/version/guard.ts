import { readFileSync } from "node:fs";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { logEvent } from "@plimsoll/engine/storage/event-log";
import { agentDir } from "../../locations.ts";
import { tell } from "../privacy/refusal.ts";
import { BUILD, buildIn } from "./build.ts";
import { type Incompatibility, incompatibilityOf } from "./compatibility.ts";

/** Pi runs the extension's factory for each session, and keeps this module. */
const told = new Set<string>();

/**
 * Checks the loaded engine at the start of each session and of each compaction. Call it before the engine registers
 * its handlers, as Pi runs them in order. It returns the reason, if the engine does not fit this entry.
 */
export function guardVersion(pi: ExtensionAPI, engine: object): string | undefined {
  const check = (_event: unknown, context: ExtensionContext): undefined => {
    const incompatibility = incompatibilityOf(BUILD, engine);
    const message = incompatibility?.message ?? newerOnDisk();
    if (!message || told.has(message)) return;
    told.add(message);
    tell(context, message, incompatibility ? "error" : "info");
    if (incompatibility) log(incompatibility);
  };
  pi.on("session_start", check);
  pi.on("session_before_compact", check);
  return incompatibilityOf(BUILD, engine)?.message;
}

function log({ entryBuild, engineBuild, missing }: Incompatibility): void {
  logEvent(agentDir(), "runtime.core_incompatible", { entryBuild, engineBuild, missing });
}

function newerOnDisk(): string | undefined {
  let installed: string | undefined;
  try {
    installed = buildIn(readFileSync(new URL("engine.js", import.meta.url), "latin1"));
  } catch {
    // The package is being replaced, or this runs from its sources.
  }
  if (!installed || installed === BUILD) return undefined;
  return `Version ${installed} is installed, but this Pi goes on with ${BUILD}. Restart Pi to use the new one.`;
}
