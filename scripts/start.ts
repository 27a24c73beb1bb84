import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { hasDisplay } from "../apps/cli/src/desktop-app.ts";
import { fromRoot } from "./bootstrap/project.js";
import { buildOrExit, runCommand } from "./steps.ts";

const SILENT_FOR_MS = 2000;
const DOWNLOAD_LIMIT_MS = 5 * 60_000;

/** Electron's package comes without its binary. A failure is not reported here: `open` says what it does instead. */
async function fetchElectron(): Promise<void> {
  const notice = setTimeout(() => console.error("Downloading Electron; --browser does without it"), SILENT_FOR_MS);
  const installer = fromRoot("node_modules/electron/install.js");
  await promisify(execFile)(process.execPath, [installer], { timeout: DOWNLOAD_LIMIT_MS }).catch(() => undefined);
  clearTimeout(notice);
}

const args = process.argv.slice(2);
buildOrExit();
if (hasDisplay() && !args.some((arg) => /^--(browser|no-open|port|help)\b/.test(arg))) await fetchElectron();
await runCommand(["open", ...args]);
