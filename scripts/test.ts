import { ensureChromium } from "./chromium.ts";
import { buildOrExit, runTool } from "./steps.ts";

buildOrExit();
const chromium = ensureChromium();
if (chromium) process.env.PLIMSOLL_CHROMIUM = chromium;

process.exitCode = runTool("vitest", "vitest", ["run", ...process.argv.slice(2)]);
if (!chromium)
  console.error("Browser tests were skipped: install Chromium or Chrome, or set PLIMSOLL_CHROMIUM to one.");
