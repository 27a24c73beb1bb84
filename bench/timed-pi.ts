import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import type { Pi } from "../test/support/pi.ts";
import { startManagedPi } from "../test/support/played-work.ts";
import type { Timing } from "./peers/hook-timer.ts";

/** Real Pi on a copy of a session, with default settings and a timer on either side of the extension. */
export function startTimedPi(extension: string, session: string, scratch: string, log: string): Promise<Pi> {
  const extensions = [timer("before", scratch), extension, timer("after", scratch)];
  return startManagedPi({ session, extensions, env: { TIMINGS: log } });
}

export function readTimings(log: string): Timing[] {
  return readFileSync(log, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Built ahead, so that Pi's own compiler is not part of the load time. */
function timer(side: "before" | "after", scratch: string): string {
  const outfile = join(scratch, `${side}.mjs`);
  const stdin = {
    contents: `export { ${side} as default } from "./peers/hook-timer.ts";`,
    resolveDir: import.meta.dirname,
  };
  buildSync({ stdin, outfile, bundle: true, platform: "node", format: "esm" });
  return outfile;
}
