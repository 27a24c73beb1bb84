import { spawnSync } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cleanEnvironment } from "../test/support/pi-home.ts";
import { scratchFolder } from "../test/support/session-files.ts";
import { fromRoot } from "./bootstrap/project.js";

test("`npm run plimsoll` is the command, in the user's folder and with its exit status", () => {
  const home = realpathSync(scratchFolder());
  const env = { ...cleanEnvironment(home, join(home, "agent")), INIT_CWD: home };
  const [, ...script] = JSON.parse(readFileSync(fromRoot("package.json"), "utf8")).scripts.plimsoll.split(" ");
  const run = (...args) =>
    spawnSync(process.execPath, [...script, ...args], { cwd: fromRoot(), env, encoding: "utf8" });

  expect(run("config", "path", "--project").stdout).toBe(`${join(home, ".pi", "plimsoll.json")}\n`);
  expect(run("inspect", "absent.jsonl").status).toBe(1);
});
