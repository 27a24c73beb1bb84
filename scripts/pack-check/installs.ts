import { deepEqual, equal, ok } from "node:assert/strict";
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { PI_CLI } from "../../test/support/pi-rpc.ts";
import type { Home } from "./home.ts";
import { proveCopy } from "./proofs.ts";

const BUILD_TOOLS = ["electron", "electron-builder", "electron-vite", "vite", "esbuild", "react", "typescript"];

export async function checkNpmInstall(home: Home, spec: string, version: string): Promise<void> {
  writeFileSync(join(home.path, "package.json"), JSON.stringify({ private: true }));
  await home.run("npm", ["install", spec]);
  await home.run(join(home.path, "node_modules/.bin/plimsoll"), ["install"]);
  await checkCopy(home, join(home.path, "node_modules/plimsoll"), version);
}

export async function checkPiInstall(home: Home, source: string, version: string): Promise<void> {
  await home.run(process.execPath, [PI_CLI, "install", source]);
  const [manifest] = globSync("{npm/node_modules,git/*/*}/plimsoll/package.json", { cwd: home.agentDir });
  ok(manifest, "Pi reported success, but installed nothing.");
  await checkCopy(home, join(home.agentDir, dirname(manifest)), version);
}

async function checkCopy(home: Home, root: string, version: string): Promise<void> {
  equal(JSON.parse(readFileSync(join(root, "package.json"), "utf8")).version, version);
  const installed = globSync("**/node_modules/*/package.json", { cwd: home.path });
  const tools = installed.filter((manifest) => BUILD_TOOLS.includes(basename(dirname(manifest))));
  deepEqual(tools, [], `The install pulled in ${tools.map(dirname).join(", ")}.`);
  await proveCopy(home, root);
}
