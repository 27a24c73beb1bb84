import { execFile } from "node:child_process";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { DEFAULT_SETTINGS } from "@plimsoll/core/config/schema";
import { describe, expect, it } from "vitest";
import { fileWith, scratchFolder } from "../../../../test/support/session-files.ts";
import { saveChange } from "./save.ts";
import { setSetting, unsetSetting } from "./settings-commands.ts";
import { SettingsFiles } from "./settings-files.ts";

function setUp() {
  const [agentDir, project] = [scratchFolder(), scratchFolder()];
  const files = new SettingsFiles(agentDir, project);
  return { agentDir, project, files, path: files.place("global").path, ds4Path: files.place("global").ds4Path };
}
const read = (path) => readFileSync(path, "utf8");

describe("reading", () => {
  it("gives the same object until a file appears, changes or goes", () => {
    const { files, path } = setUp();
    expect(files.current()).toMatchObject({ settings: DEFAULT_SETTINGS, notices: [] });
    expect(files.current()).toBe(files.current());
    const images = () => files.current().settings.context.maxImages;
    fileWith('{"context": {"maxImages": 1}}', path);
    expect(images()).toBe(1);
    fileWith('{"context": {"maxImages": 22}}', files.place("project").path);
    expect(images()).toBe(22);
    fileWith('{"context": {"maxImages": 333}}', files.place("project").path);
    expect(images()).toBe(333);
    rmSync(files.place("project").path);
    expect(images()).toBe(1);
  });

  it("takes a byte order mark, CRLF, comments and trailing commas", () => {
    const { files, path } = setUp();
    fileWith('\ufeff{\r\n  // mine\r\n  "context": { "maxImages": 1, },\r\n}\r\n', path);
    expect(files.current()).toMatchObject({ settings: { context: { maxImages: 1 } }, notices: [] });
  });

  it.each([
    ["it is not a file", (path) => mkdirSync(path)],
    ["a link to a file that does not exist", (path) => symlinkSync(`${path}.gone`, path)],
    ["not saved as UTF-8", (path) => fileWith(Buffer.from("\ufeff{}", "utf16le"), path)],
    ["larger than 256 KB", (path) => fileWith(" ".repeat(300_000), path)],
    ["value expected on line 2", (path) => fileWith('{\n"enabled": }', path)],
  ])("fails closed, and saves nothing, when %s", (cause, make) => {
    const { files, path, ds4Path } = setUp();
    fileWith("{}", ds4Path);
    make(path);
    const { ino } = lstatSync(path);
    expect(files.current()).toMatchObject({
      settings: { privacy: { defaultClassification: "local-only" } },
      notices: [expect.stringContaining(cause)],
    });
    expect(files.current()).toBe(files.current());
    expect(() => setSetting(files, "global", "enabled", "true")).toThrow(cause);
    expect(lstatSync(path).ino).toBe(ino);
  });
});

describe("saving", () => {
  it("changes only the value, through a link, and makes the file private", () => {
    const { files, path, agentDir } = setUp();
    const target = fileWith('{\n  "mine": 1, // keep\n  "enabled": true\n}\n', join(scratchFolder(), "dotfile.json"));
    symlinkSync(target, path);
    expect(setSetting(files, "global", "enabled", "false")).toMatchObject({ value: false, source: "global" });
    expect(read(target)).toBe('{\n  "mine": 1, // keep\n  "enabled": false\n}\n');
    expect([lstatSync(path).isSymbolicLink(), readdirSync(agentDir)]).toEqual([true, ["plimsoll.json"]]);
    if (process.platform !== "win32") expect(statSync(target).mode & 0o777).toBe(0o600);
  });

  it("writes nothing for a bad value, for what a project may not do, or for no change", () => {
    const { files, agentDir, project } = setUp();
    expect(() => setSetting(files, "global", "context.maxImages", "0")).toThrow("from 1 up");
    expect(() => setSetting(files, "project", "enabled", "false")).toThrow("only budgets and stricter privacy");
    expect(() => setSetting(files, "project", "privacy.localProviders", "openai")).toThrow("stricter");
    expect(unsetSetting(files, "global", "enabled").changed).toBe(false);
    expect([...readdirSync(agentDir), ...readdirSync(project)]).toEqual([]);
  });

  it("does not follow a project's link out of it, or bring back a project that is gone", () => {
    const { files, project, agentDir } = setUp();
    symlinkSync(agentDir, join(project, ".pi"));
    expect(() => setSetting(files, "project", "context.maxImages", "1")).toThrow("a link out of the project");
    rmSync(project, { recursive: true });
    expect(() => setSetting(files, "project", "context.maxImages", "1")).toThrow("no longer exists");
    expect([readdirSync(agentDir), existsSync(project)]).toEqual([[], false]);
  });

  it("replaces a whole map, mends a value of the wrong kind, and removes a misspelt key", () => {
    const { files, path } = setUp();
    fileWith('{"context": 5, "privacy": {"paths": {"a": "internal"}, "pathz": {}}}', path);
    setSetting(files, "global", "privacy.paths", '{"b": "sensitive"}');
    setSetting(files, "global", "context.maxImages", "2");
    unsetSetting(files, "global", "privacy.pathz");
    expect(JSON.parse(read(path))).toEqual({ context: { maxImages: 2 }, privacy: { paths: { b: "sensitive" } } });
  });

  it("carries DS4's file over, less what has no effect, and leaves it as it was", () => {
    const { files, path, ds4Path } = setUp();
    const ds4 = '{"privacy": {"localProviders": ["vllm"]}, "storage": {"databasePath": "ds4.db"}}';
    fileWith(ds4, ds4Path);
    expect(files.current().settings.privacy.localProviders).toEqual(["vllm"]);
    expect(setSetting(files, "global", "enabled", "false").carriedFrom).toBe(ds4Path);
    expect(JSON.parse(read(path))).toEqual({ privacy: { localProviders: ["vllm"] }, enabled: false });
    expect([read(ds4Path), files.current().notices]).toEqual([ds4, []]);
  });
});

it("loses no change when processes save at once, and passes a dead one's lock", async () => {
  const { agentDir, files, path } = setUp();
  mkdirSync(`${path}.lock`);
  utimesSync(`${path}.lock`, 0, 0);
  const module = (name) => JSON.stringify(new URL(name, import.meta.url));
  const program = `
    import { setSetting } from ${module("./settings-commands.ts")};
    import { SettingsFiles } from ${module("./settings-files.ts")};
    const [, agentDir, name] = process.argv;
    for (let n = 0; n < 40; n++) setSetting(new SettingsFiles(agentDir), "global", "privacy.paths." + name + n, "sensitive");`;
  const save = (name) => promisify(execFile)(process.execPath, ["--input-type=module", "-e", program, agentDir, name]);
  await Promise.all(["a", "b"].map(save));
  expect(Object.keys(files.current().settings.privacy.paths)).toHaveLength(80);
  expect(readdirSync(agentDir)).toEqual(["plimsoll.json"]);
}, 60_000);

it("saves several changes together, or none of them", () => {
  const { files, path, ds4Path } = setUp();
  fileWith('{"context": {"maxImages": 1}}', ds4Path);
  const set = (name, value) => ({ kind: "set", path: ["context", name], value });
  expect(() => saveChange(files, "global", set("ledgerTokens", 900), set("softLimitRatio", 2))).toThrow("softLimit");
  expect(existsSync(path)).toBe(false);
  saveChange(files, "global", set("ledgerTokens", 900), set("workingSetTokens", 800));
  expect(JSON.parse(read(path)).context).toEqual({ maxImages: 1, ledgerTokens: 900, workingSetTokens: 800 });
});
