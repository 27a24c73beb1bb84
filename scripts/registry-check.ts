// Proves a published version, from the registry that npm is set to use.
import { fail } from "./bootstrap/project.js";
import { runChecks } from "./pack-check/home.ts";
import { checkNpmInstall, checkPiInstall } from "./pack-check/installs.ts";

const [version = "", ...others] = process.argv.slice(2);
if (others.length > 0 || !/^\d+\.\d+\.\d+(?:-[\dA-Za-z.-]+)?$/.test(version)) {
  fail("Give one exact version, such as 0.1.0. A tag or a range may come to mean another release.");
}

await runChecks([
  ["npm install", (home) => checkNpmInstall(home, `plimsoll@${version}`, version)],
  ["pi install", (home) => checkPiInstall(home, `npm:plimsoll@${version}`, version)],
]);
