// Proves each way of installing the working tree, outside the checkout. With names as arguments, only those.
import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { fail, fromRoot } from "./bootstrap/project.js";
import { type Home, runChecks } from "./pack-check/home.ts";
import { checkNpmInstall, checkPiInstall } from "./pack-check/installs.ts";
import { checkPackagedApp } from "./pack-check/packaged-app.ts";
import { pack, repository, withRegistry, withServer } from "./pack-check/sources.ts";

const { version } = manifest;

const checks: Record<string, (home: Home) => Promise<void>> = {
  "npm-tarball": async (home) => checkNpmInstall(home, await pack(home, fromRoot()), version),
  "pi-tarball": async (home) => checkPiInstall(home, `npm:plimsoll@file:${await pack(home, fromRoot())}`, version),
  "npm-git": async (home) => checkNpmInstall(home, `git+file://${await repository(home)}`, version),
  // Pi takes no file: URL.
  "pi-git": (home) =>
    withServer(home, async (origin) =>
      checkPiInstall(home, origin + (await repository(home)).slice(home.path.length), version),
    ),
  registry: (home) =>
    withRegistry(home, async (origin) => {
      Object.assign(home.env, { npm_config_registry: origin, npm_config_cache: join(home.path, "cache") });
      await home.run(process.execPath, [fromRoot("scripts/registry-check.ts"), version]);
    }),
  app: checkPackagedApp,
};

const names = process.argv.slice(2);
const unknown = names.find((name) => !Object.hasOwn(checks, name));
if (unknown) fail(`No check is named ${unknown}. The checks are ${Object.keys(checks).join(", ")}.`);
await runChecks(Object.entries(checks).filter(([name]) => names.length === 0 || names.includes(name)));
