import { realpathSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { fileWith, scratchFolder } from "../../../test/support/session-files.ts";
import { agentDir, listSessionFiles, sessionFolders } from "./locations.ts";

test("the agent dir follows Pi's variable", () => {
  const around = { cwd: "/project", home: "/home/dev" };
  expect(agentDir({ ...around, env: {} })).toBe("/home/dev/.pi/agent");
  expect(agentDir({ ...around, env: { PI_CODING_AGENT_DIR: "~/pi" } })).toBe("/home/dev/pi");
  expect(agentDir({ ...around, env: { PI_CODING_AGENT_DIR: "pi" } })).toBe("/project/pi");
});

test("every setting adds a folder, and a relative one counts for each known project", () => {
  const home = scratchFolder();
  fileWith('\uFEFF{"sessionDir": "global"}', join(home, ".pi/agent/settings.json"));
  fileWith('{"sessionDir": ".pi/own"}', join(home, "shop/.pi/settings.json"));
  fileWith("not JSON", join(home, "api/.pi/settings.json"));
  const around = { home, cwd: join(home, "api"), env: { PI_CODING_AGENT_SESSION_DIR: "~/variable" } };
  const folders = sessionFolders([join(home, "shop"), ""], around).map((folder) => relative(home, folder));
  expect(folders).toEqual([".pi/agent/sessions", "variable", "api/global", "shop/global", "shop/.pi/own"]);
});

test("each session file is listed once, through links, loops and missing folders", () => {
  const root = realpathSync(scratchFolder());
  for (const name of [
    "a/1.jsonl",
    "a/sub/2.jsonl",
    "a/._1.jsonl",
    "a/notes.txt",
    "a/node_modules/3.jsonl",
    "named.txt",
  ]) {
    fileWith("{}", join(root, name));
  }
  symlinkSync(join(root, "a"), join(root, "a/loop"));
  symlinkSync(join(root, "a/1.jsonl"), join(root, "a/same.jsonl"));
  symlinkSync(join(root, "gone"), join(root, "a/dangling.jsonl"));
  const files = listSessionFiles(["a", "a/sub", "missing", "named.txt"].map((name) => join(root, name)));
  expect(files.map(({ path, size }) => [relative(root, path), size])).toEqual([
    ["a/1.jsonl", 2],
    ["a/sub/2.jsonl", 2],
    ["named.txt", 2],
  ]);
});
