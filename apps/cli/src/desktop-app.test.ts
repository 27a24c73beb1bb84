import { chmodSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { writeFiles } from "../../../test/support/pi-home.ts";
import { hasDisplay, launchDesktopApp } from "./desktop-app.ts";

const SCREEN = { DISPLAY: "a display" };
const onUnix = test.skipIf(process.platform === "win32");

// Each stand-in exits, and that must decide the outcome however long a busy machine takes over it.
vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
afterAll(() => vi.useRealTimers());

function checkoutWhoseElectronRuns(script) {
  const root = mkdtempSync(join(tmpdir(), "plimsoll-desktop-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFiles(join(root, "node_modules/electron"), { "path.txt": "electron", "dist/electron": `#!/bin/sh\n${script}` });
  chmodSync(join(root, "node_modules/electron/dist/electron"), 0o755);
  return root;
}

test("there is no display on a bare Linux machine, or over SSH to a Mac", () => {
  expect(hasDisplay({}, "linux")).toBe(false);
  expect(hasDisplay({ WAYLAND_DISPLAY: "wayland-0" }, "linux")).toBe(true);
  expect(hasDisplay({}, "darwin")).toBe(true);
  expect(hasDisplay({ SSH_CONNECTION: "a connection" }, "darwin")).toBe(false);
});

onUnix("Electron is given the app and the absolute path, and is not run as Node", async () => {
  const root = checkoutWhoseElectronRuns('printf "%s|" "$@" "$ELECTRON_RUN_AS_NODE" > "$1/seen"');
  const launch = await launchDesktopApp("--my sessions", { ...SCREEN, ELECTRON_RUN_AS_NODE: "1" }, root);
  expect(launch).toEqual({ launched: true });
  expect(readFileSync(join(root, "seen"), "utf8")).toBe(`${root}|${resolve("--my sessions")}||`);
});

onUnix("an app that dies at once, or is not there, is reported so that the browser can take over", async () => {
  const root = checkoutWhoseElectronRuns("exit 5");
  expect((await launchDesktopApp(undefined, SCREEN, root)).reason).toContain("ended with 5");
  const missing = { ...SCREEN, PLIMSOLL_DESKTOP: join(root, "missing") };
  expect((await launchDesktopApp(undefined, missing, root)).reason).toContain("ENOENT");
});
