import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import * as z from "zod";
import { cleanEnvironment } from "./support/pi-home.ts";
import { fileWith, scratchFolder } from "./support/session-files.ts";

function setUp() {
  const home = realpathSync(scratchFolder());
  const options = { cwd: home, env: cleanEnvironment(home, join(home, "agent")), encoding: "utf8" };
  const run = (...args) => spawnSync(process.execPath, [join(import.meta.dirname, "../dist/cli.js"), ...args], options);
  return { home, run, json: (...args) => JSON.parse(run(...args, "--json").stdout) };
}

it("sets, lists, gets and unsets, globally and for the project", () => {
  const { home, run, json } = setUp();
  const key = "context.maxImages";
  expect(json("config", "set", key, "7", "--project")).toMatchObject({ file: join(home, ".pi", "plimsoll.json") });
  expect(run("config", "set", key, "5").stdout).toContain(`In this folder, ${key} is 7 (project).`);
  expect(json("config").settings).toContainEqual(expect.objectContaining({ key, value: 7, default: 40 }));
  run("config", "--project", "unset", key);
  expect(run("config", "get", key).stdout).toBe("5\n");
  expect(run("config", "set", key, "many")).toMatchObject({ status: 1, stderr: expect.stringContaining('not "many"') });
});

it("has doctor fail while a mistake holds privacy at its strictest", () => {
  const { run, json } = setUp();
  fileWith('{\n"privacy": {', run("config", "path").stdout.trim());
  const detail = expect.stringContaining("close brace expected on line 2");
  expect(json("doctor")).toContainEqual({ name: "settings", status: "failed", detail });
});

it("has doctor say that secrets are sent when DS4's file turns privacy off, until it is turned on", () => {
  const { home, run, json } = setUp();
  const said = () => json("doctor").find(({ name }) => name === "settings").detail;
  fileWith('{ "privacy": { "enabled": false } }', join(home, "agent", "ds4-context.json"));
  expect(said()).toContain("Privacy is off (privacy.enabled), so secrets are sent.");
  run("config", "set", "privacy.enabled", "true");
  expect(said()).toBe(`All of ${join(home, "agent", "plimsoll.json")} applies.`);
});

it("prints a JSON Schema that takes a partial file and refuses a typo", () => {
  const schema = z.fromJSONSchema(setUp().json("config", "schema"));
  const files = [{ $schema: "a.json", context: { maxImages: 1 } }, { context: { maxImage: 1 } }];
  expect(files.map((file) => schema.safeParse(file).success)).toEqual([true, false]);
});
