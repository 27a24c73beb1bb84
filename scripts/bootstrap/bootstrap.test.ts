import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { writeFiles } from "../../test/support/pi-home.ts";
import { dependenciesAreCurrent } from "./dependencies.js";
import { fromRoot } from "./project.js";

let root: string;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "plimsoll-bootstrap-"));
});
afterEach(() => rmSync(root, { recursive: true }));

function runAsNode(version, args) {
  const pretend = `data:text/javascript,Object.defineProperty(process.versions, "node", { value: "${version}" })`;
  return spawnSync(process.execPath, ["--import", pretend, ...args], { env: { PATH: root }, encoding: "utf8" });
}

test("dependencies are stale when one is missing or at another version, but not for another platform's", () => {
  const here = { version: "1.0.0", optional: true, os: [process.platform], cpu: [process.arch] };
  const packages = {
    "node_modules/a": { version: "2.0.0" },
    "node_modules/native": here,
    "node_modules/foreign": { ...here, os: ["aix"] },
  };
  const after = (files) => {
    writeFiles(root, files);
    return dependenciesAreCurrent(root);
  };
  expect(after({ "package-lock.json": { packages }, "node_modules/a/package.json": { version: "2.0.0" } })).toBe(false);
  expect(after({ "node_modules/native/package.json": { version: "1.0.0" } })).toBe(true);
  expect(after({ "node_modules/a/package.json": { version: "1.9.0" } })).toBe(false);
});

test("an old Node with no way to get a newer one is told what to install, in one line", () => {
  cpSync(import.meta.dirname, join(root, "scripts/bootstrap"), { recursive: true });
  writeFiles(root, { "package.json": { type: "module" } });
  const { status, stderr } = runAsNode("20.20.2", [join(root, "scripts/bootstrap/run.js"), "anything.ts"]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^This is Node 20.20.2. Install Node 24.*micromamba.*\n$/);
});

test.each(["18.20.0", "20.20.2", "22.18.0"])("the command on Node %s says what it needs, in one line", (version) => {
  const { status, stderr } = runAsNode(version, [fromRoot("apps/cli/src/bin.ts"), "sessions"]);
  expect(status).toBe(1);
  expect(stderr).toBe(`Plimsoll needs Node 22.19 or newer, as Pi does; this is Node ${version}.\n`);
});
