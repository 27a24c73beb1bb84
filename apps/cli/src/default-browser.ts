import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { hasDisplay } from "./desktop-app.ts";

const PAGE_LIFE_MS = 30_000;

function opener(): string {
  if (process.platform === "win32") return "explorer.exe";
  if (process.platform === "darwin") return "open";
  return "xdg-open";
}

/**
 * Opens the address where there is a desktop. Other users can read a command line, so the browser is given a private
 * page that leads to it. That is in the home folder, since a Snap or Flatpak browser cannot see the temporary one.
 */
export function openInBrowser(url: string): void {
  if (!hasDisplay()) return;
  const failed = (): void => console.error("No browser could be started. Open the address yourself.");
  try {
    const folder = mkdtempSync(join(homedir(), "plimsoll-open-"));
    const remove = (): void => rmSync(folder, { recursive: true, force: true });
    process.once("exit", remove);
    setTimeout(remove, PAGE_LIFE_MS).unref();
    const page = join(folder, "index.html");
    writeFileSync(page, `<!doctype html><title>Plimsoll</title><meta http-equiv="refresh" content="0;url=${url}">`);
    spawn(opener(), [page], { stdio: "ignore", detached: true }).on("error", failed).unref();
  } catch {
    failed();
  }
}
