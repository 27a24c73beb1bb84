import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "./bootstrap/find-program.js";
import { fail, run } from "./bootstrap/project.js";

const ON_PATH = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];
const OFF_PATH = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  join(process.env.PROGRAMFILES ?? "/", "Google/Chrome/Application/chrome.exe"),
];

/** The browser for tests, if there is one or Debian's can be installed. */
export function ensureChromium(): string | undefined {
  return findChromium() ?? installDebianChromium();
}

export function findChromium(): string | undefined {
  const chosen = process.env.PLIMSOLL_CHROMIUM;
  if (chosen) return existsSync(chosen) ? chosen : fail(`PLIMSOLL_CHROMIUM names ${chosen}, which does not exist.`);
  return findProgram(ON_PATH) ?? OFF_PATH.find(existsSync);
}

function installDebianChromium(): string | undefined {
  // Ubuntu has apt too, but its package only points at a snap.
  const debian = existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
  if (!debian || process.getuid?.() !== 0) return undefined;

  console.error("Installing Debian's Chromium for the browser tests");
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  for (const args of [["update"], ["install", "--yes", "--no-install-recommends", "chromium"]]) {
    run("apt-get", ["-qq", ...args], { env, stdio: ["ignore", "ignore", "inherit"] });
  }
  return findProgram(["chromium"]);
}
