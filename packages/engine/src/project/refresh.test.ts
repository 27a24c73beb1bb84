import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DEFAULT_SETTINGS } from "@plimsoll/core/config/schema";
import { expect, onTestFinished, test } from "vitest";
import { type Files, writeFiles } from "../../../../test/support/pi-home.ts";
import { ProjectIndex } from "./project-index.ts";
import { refreshIndex } from "./refresh.ts";
import { whyNoProject } from "./repository.ts";

const GRAMMARS = join(import.meta.dirname, "../../../../node_modules/@vscode/tree-sitter-wasm/wasm");

function repository(files: Files) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "plimsoll-project-")));
  const [root, database] = [join(home, "shop"), join(home, "index.db")];
  writeFiles(root, files);
  const git = (...args: string[]) => execFileSync("git", args, { cwd: root, stdio: "ignore" });
  git("init");
  const index = new ProjectIndex(database);
  onTestFinished(() => {
    index.close();
    rmSync(home, { recursive: true });
  });
  const refresh = (limits = {}) =>
    refreshIndex({ root, database, limits: { ...DEFAULT_SETTINGS.project, ...limits } }, GRAMMARS);
  return { home, root, database, git, index, refresh, source: index.source(root, 512_000) };
}

test("only text that Git tracks or does not ignore is indexed", async () => {
  const names = [
    "ignored.ts",
    ".env.local",
    "id_rsa",
    "config/secrets.yml",
    "yarn.lock",
    "dist/a.js",
    "app/build/a.js",
  ];
  const { root, git, refresh, index } = repository({
    ...Object.fromEntries([...names, "src/ünï code.ts", "scripts/build/part.ts"].map((name) => [name, "let a;"])),
    ".gitignore": "ignored.ts",
    "logo.png": new Uint8Array([137, 80, 0, 1]),
    "large.txt": "a\n".repeat(300_000),
  });
  symlinkSync("id_rsa", join(root, "link.ts"));
  git("add", "scripts");
  const survey = await refresh();
  expect(survey).toMatchObject({ files: 3, leftOut: { credentials: 3, generated: 3, notText: 2, tooLarge: 1 } });
  expect([...index.stamps().keys()].sort()).toEqual([
    ".gitignore",
    "logo.png",
    "scripts/build/part.ts",
    "src/ünï code.ts",
  ]);
  expect(await refresh({ maxFiles: 1 })).toMatchObject({ files: 1, leftOut: { overLimit: 5 } });
  expect([...index.stamps().keys()]).toEqual(["scripts/build/part.ts"]);
});

test("a pass reads only what changed, and stores names but no other text", async () => {
  const { root, database, refresh, source } = repository({
    "a.py": "def add_line():\n  return 'a sentence of the body'",
    "b.py": "def drop_line(): pass",
    "c.py": "def old_name(): pass",
  });
  await refresh();
  writeFiles(root, { "c.py": "def newer_name(): pass" });
  rmSync(join(root, "b.py"));
  expect(await refresh()).toMatchObject({ files: 2, declarations: 2, read: 1 });
  const names = ["add_line", "drop_line", "old_name", "newer_name"];
  expect(names.map((name) => source.declarationsNamed(name).length)).toEqual([1, 0, 0, 1]);
  const stored = [database, `${database}-wal`].map((file) => readFileSync(file, "latin1")).join();
  expect(stored).toContain("add_line");
  expect(stored).not.toContain("sentence");
});

test("a byte order mark and CRLF change nothing", async () => {
  const { refresh, source } = repository({
    "a.go": "package a\nfunc A() {\n}\n",
    "b.go": "\ufeffpackage a\r\nfunc A() {\r\n}\r\n",
  });
  await refresh();
  expect(source.declarationsIn("b.go")).toEqual(source.declarationsIn("a.go"));
  expect(source.read("b.go")).toEqual(["package a", "func A() {", "}"]);
});

test("a file is not read through a folder that has become a link", async () => {
  const { home, root, git, refresh, source } = repository({ "src/a.txt": "inside" });
  git("add", ".");
  await refresh();
  writeFiles(home, { "outside/a.txt": "outside" });
  rmSync(join(root, "src"), { recursive: true });
  symlinkSync(join(home, "outside"), join(root, "src"));
  expect(source.read("src/a.txt")).toBeUndefined();
  expect(await refresh()).toMatchObject({ files: 0 });
});

test("the repository's fsmonitor is not run", async () => {
  const { root, git, refresh } = repository({ "a.txt": "a" });
  git("add", ".");
  git("config", "core.fsmonitor", "touch ran; false");
  await refresh();
  expect(existsSync(join(root, "ran"))).toBe(false);
  git("ls-files", "--others");
  expect(existsSync(join(root, "ran"))).toBe(true);
});

test("the home directory is no project, and a repository there makes none of its folders one", () => {
  const { home, root } = repository({ "src/a.txt": "a" });
  expect(whyNoProject(join(root, "src"), home)).toBeUndefined();
  expect(whyNoProject(root, root)).toMatch(/home directory/);
  expect(whyNoProject("/", home)).toMatch(/filesystem root/);
  expect(whyNoProject(join(root, "src"), root)).toMatch(/not in a Git repository/);
});

test("a pass deletes the indexes that have gone unused for a month, and never its own", async () => {
  const { home, database, refresh } = repository({ "a.ts": "let a;" });
  writeFiles(home, { "old.db": "", "old.db-wal": "", "recent.db": "" });
  for (const path of [database, join(home, "old.db")]) utimesSync(path, 0, 0);
  await refresh();
  const left = ["index.db", "old.db", "old.db-wal", "recent.db"].filter((name) => existsSync(join(home, name)));
  expect(left).toEqual(["index.db", "recent.db"]);
});

test("an index made afresh answers as one that followed the changes", async () => {
  const files = { "a.ts": "function total() {}", "b.py": "def total():\n  pass", "c.go": "package c\nfunc total() {}" };
  const changes = { "a.ts": "\nclass Cart { total() {} }\nfunction total() {}", "c.go": "package c" };
  const [followed, fresh] = [repository(files), repository({ ...files, ...changes })];
  await followed.refresh();
  writeFiles(followed.root, changes);
  for (const { refresh } of [followed, fresh]) await refresh();
  const answers = ({ source }) => [source.declarationsNamed("total"), source.declarationsIn("a.ts")];
  expect(answers(followed)).toEqual(answers(fresh));
  expect(answers(fresh)[0]).toHaveLength(3);
});
