import { statSync } from "node:fs";
import { resolve } from "node:path";
import { printable } from "@plimsoll/engine/text/printable";
import { createInspector } from "@plimsoll/inspector/inspector";
import { openInBrowser } from "../default-browser.ts";
import { launchDesktopApp } from "../desktop-app.ts";
import { installation } from "../installation.ts";
import { serveOnLoopback } from "../loopback-host.ts";
import { resolveSession } from "../resolve-session.ts";
import { printResult } from "../terminal.ts";

interface OpenOptions {
  browser?: boolean;
  open: boolean;
  port?: number;
  json?: boolean;
  untilInputEnds?: boolean;
}

async function pathOf(target: string): Promise<string> {
  if (statSync(target, { throwIfNoEntry: false })?.isDirectory()) return resolve(target);
  return resolveSession(target).catch((error: Error) => {
    // A mistyped command comes here too.
    throw /^[a-z]+$/.test(target) ? new Error(`${error.message}\nFor the commands, see \`plimsoll --help\`.`) : error;
  });
}

async function serve(path: string | undefined, options: OpenOptions): Promise<void> {
  const inspector = createInspector({ ...installation, env: process.env, cwd: process.cwd() });
  try {
    const hash = path ? (await inspector.openPath(path)).hash : "";
    const host = await serveOnLoopback(inspector.fetch, options.port ?? 0);
    const stopped = new Promise((stop) => {
      process.once("SIGINT", stop).once("SIGTERM", stop);
      if (options.untilInputEnds) process.stdin.once("end", stop).once("error", stop).resume();
    });
    printResult({ url: host.url + hash }, options.json, ({ url }) => url);
    console.error("The inspector is at that address until you press Ctrl+C.");
    if (options.open) openInBrowser(host.url + hash);
    await stopped;
    if (options.untilInputEnds) process.stdin.destroy();
    await host.close();
  } finally {
    await inspector.close();
  }
}

export async function open(target: string | undefined, options: OpenOptions): Promise<void> {
  const path = target === undefined ? undefined : await pathOf(target);
  if (!options.browser && options.open && options.port === undefined) {
    const launch = await launchDesktopApp(path, process.env, installation.root);
    if (launch.launched) return printResult({ url: null }, options.json, () => "Opened the desktop app.");
    console.error(printable(`${launch.reason}, so the inspector is served for a browser.`));
  }
  await serve(path, options);
}
