import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ShopSession } from "./browser/shop-session.ts";
import { cleanEnvironment, writeFiles } from "./support/pi-home.ts";
import { scratchFolder } from "./support/session-files.ts";

const CLI = join(import.meta.dirname, "../dist/cli.js");
const SHOP = new ShopSession().ask("Fix the cart").read(12).text;

function home() {
  const cwd = scratchFolder();
  const env = cleanEnvironment(cwd, join(cwd, "agent"));
  writeFiles(join(cwd, "agent/sessions/--shop--"), { "shop.jsonl": SHOP });
  writeFiles(cwd, { "other.txt": new ShopSession().ask("Other").read(3).text, "notes.md": "# Notes\n" });
  const report = (...args) => spawnSync(process.execPath, [CLI, "report", ...args], { cwd, env, encoding: "utf8" });
  return { cwd, report, read: (name) => readFileSync(join(cwd, name), "utf8") };
}

it("reports on all sessions, in the file's format, with the same bytes each time", () => {
  const { cwd, report, read } = home();
  expect(JSON.parse(report("--out", "a.HTML", "--json").stdout)).toMatchObject({ format: "html", sessions: 1 });
  expect(read("a.HTML")).toMatch(/^<!doctype html>.*Over 12 calls in 1 session/s);
  expect(read("a.HTML")).not.toMatch(/cart|shop/);
  expect(read("a.HTML")).not.toContain(cwd);
  expect(report("--format", "html").stdout).toBe(read("a.HTML"));
});

it("reports on the sessions named, by id or path, each once", () => {
  const { report, read } = home();
  const { bySession, format } = JSON.parse(report("sho", "shop", "other.txt", "--json", "--titles").stdout);
  expect([format, ...bySession.map(({ title }) => title)]).toEqual(["plimsoll-report-v1", "Fix the cart", "Other"]);
  report("other.txt", "--out", "notes.md");
  expect(read("notes.md")).toMatch(/^# Context quality\n\nOver 3 calls/);
});

it("never writes over a session, whatever it is called", () => {
  const { cwd, report, read } = home();
  const before = read("other.txt");
  writeFileSync(join(cwd, "torn.jsonl"), '{"type":"sess');
  symlinkSync("torn.jsonl", join(cwd, "link.md"));
  for (const out of ["other.txt", "link.md"]) {
    expect(report("--format", "md", "--out", out).stderr).toContain("is a session file");
  }
  expect([read("other.txt"), read("torn.jsonl")]).toEqual([before, '{"type":"sess']);
});

it.each([
  [["--out", "a.pdf"], "does not say which format"],
  [["--out", "gone/a.md"], "There is no folder"],
  [["--json", "--format", "csv"], "needs --out"],
  [["notes.md"], "is not a Pi session in UTF-8 JSON Lines"],
])("refuses %j, naming the cause", (args, cause) => {
  expect(home().report(...args)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(cause) });
});
