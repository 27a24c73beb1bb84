import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { _electron } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { electronBinary, hasDisplay } from "../../apps/cli/src/desktop-app.ts";
import { fromRoot } from "../../scripts/bootstrap/project.js";

test("the real desktop app opens a session from its command line, and another that is dropped", async ({ skip }) => {
  const executablePath = electronBinary(fromRoot());
  if (process.env.PLIMSOLL_REQUIRE_DESKTOP) expect(executablePath && hasDisplay()).toBeTruthy();
  skip(!executablePath, "Electron's binary is not installed; `npx install-electron` gets it");
  skip(!hasDisplay(), "there is no display; try xvfb-run");

  const home = mkdtempSync(join(tmpdir(), "plimsoll-smoke-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const sample = (name) => fromRoot(`resources/samples/synthetic-${name}.jsonl`);
  const { ELECTRON_RUN_AS_NODE, PI_CODING_AGENT_SESSION_DIR, SHELL, ...env } = process.env;
  const app = await _electron.launch({
    executablePath,
    args: [fromRoot(), `--user-data-dir=${join(home, "electron")}`, sample("short")],
    env: { ...env, PI_CODING_AGENT_DIR: join(home, "agent") },
  });
  onTestFinished(() => app.close());

  const page = await app.firstWindow();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.getByRole("heading", { name: "What do I spend on trains?" }).waitFor();
  expect(page.url()).toMatch(/^plimsoll:\/\/app\/#\/session\//);
  expect(await page.evaluate(() => [typeof require, typeof process, Object.keys(window.plimsoll)])).toEqual([
    "undefined",
    "undefined",
    ["openDropped"],
  ]);

  // A file input is the one way for a test to get a File that is on disk.
  const input = await page.evaluateHandle(() =>
    document.body.appendChild(Object.assign(document.createElement("input"), { type: "file" })),
  );
  await input.asElement().setInputFiles(sample("long"));
  await input.evaluate((element) => window.plimsoll.openDropped(element.files[0]));
  await page.getByRole("heading", { name: "Make statement import reliable" }).waitFor();
  expect(errors).toEqual([]);
});
