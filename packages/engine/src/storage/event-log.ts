import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";

/** Adds a line of JSON to `<agent dir>/plimsoll/events.log`. It is for rare faults, and never for a session's text. */
export function logEvent(agentDir: string, event: string, fields: object): void {
  const folder = join(agentDir, "plimsoll");
  const line = JSON.stringify({ time: new Date().toISOString(), event, ...fields });
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    appendFileSync(join(folder, "events.log"), `${line}\n`, { mode: 0o600 });
  } catch {
    // The user is told of the fault itself, and a full or read-only disk must not add another.
  }
}
