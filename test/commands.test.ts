import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createInterface } from "node:readline";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { commandHome } from "./support/command.ts";
import { chain, fileWith, header, jsonLines, reply, result, sessionFile, user } from "./support/session-files.ts";

test("sessions, search, rebuild and doctor agree, and change no session file", async () => {
  const { add, pathOf, json, run } = commandHome();
  const firstFormat = [{ type: "session", id: "old" }, user("from long ago"), reply("needle")];
  const paths = [
    add("new", [user("hi"), reply("ok"), result("t", "a needle")]),
    fileWith(`${jsonLines(firstFormat)}{"torn`, pathOf("old")),
  ];
  const onDisk = () => paths.map((path) => [readFileSync(path, "hex"), statSync(path).mtimeMs]);
  const before = onDisk();

  const hits = await json("search", "needle");
  expect(hits).toMatchObject([
    { sessionId: "new", snippet: "a needle" },
    { sessionId: "old", entryId: "entry-2" },
  ]);
  const sessions = await json("sessions");
  expect(sessions).toMatchObject([
    { id: "new", path: paths[0], entries: 3, calls: 1, cost: 0.01, problems: [] },
    { id: "old", entries: 2, problems: [{ line: 4, kind: "tornLine" }] },
  ]);
  expect((await run("sessions")).stdout).toMatch(/old\.jsonl:4: The last line is incomplete.*\n2 sessions, \$0\.02\./);
  expect(await json("rebuild")).toMatchObject({ sessions: 2, entries: 5 });
  expect([await json("sessions"), await json("search", "needle")]).toEqual([sessions, hits]);
  expect(await json("doctor")).toContainEqual({
    name: "sessions",
    status: "warning",
    detail: expect.stringContaining("1 damaged"),
  });
  expect(onDisk()).toEqual(before);
});

test("SESSION is a path or the start of an id, and an ambiguous one is named", async () => {
  const { add, json, run } = commandHome();
  for (const id of ["abc", "abc1", "abd"]) add(id, [user(`needle ${id}`)]);
  const searchIn = async (session) =>
    (await json("search", "needle", "--session", session)).map(({ snippet }) => snippet);
  expect(await searchIn("abc")).toEqual(["needle abc"]);
  expect(await searchIn("ABD")).toEqual(["needle abd"]);
  expect(await searchIn(sessionFile([user("needle elsewhere")]))).toEqual(["needle elsewhere"]);
  const failure = (cause) => ({ status: 1, stdout: "", stderr: expect.stringMatching(cause) });
  expect(await run("search", "x", "--session", "ab")).toEqual(failure(/matches 3 sessions.*abc1\.jsonl/s));
  expect(await run("search", "x", "--session", "gone.jsonl")).toEqual(failure(/no file "gone.jsonl"/));
  expect(await run("search", "x", "--limit", "0")).toEqual(failure(/1 or more/));
  expect(await run("search", "x", "--session", fileWith("notes"))).toEqual(failure(/not a Pi session/));
  expect(await run("open", "zzz")).toEqual(failure(/neither a file nor/));
});

test("a mistyped command is named, and is not taken for an argument of the default one", async () => {
  const { run } = commandHome();
  const complaint = async (...args) => (await run(...args)).stderr;
  expect(await complaint("serch", "x")).toMatch(/unknown command 'serch'.* search,/);
  expect(await complaint("memory", "lst")).toMatch(/unknown command 'lst'.* list,/);
  expect(await complaint("doctr")).toContain("plimsoll --help");
  expect(await complaint("gone.jsonl", "--port", "0")).toContain('no file "gone.jsonl"');
});

test("a query may start with a dash, and a mistyped option is still refused", async () => {
  const { add, json, run } = commandHome();
  add("a", [user("commit with --no-verify")]);
  expect(await json("search", "--no-verify", "--limit", "1")).toMatchObject([{ snippet: "commit with --no-verify" }]);
  expect(await run("search", "commit", "--limt", "1")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("'--limt'"),
  });
});

test("session text reaches a terminal without control sequences", async () => {
  const { pathOf, run, json } = commandHome();
  const hostile = "needle \x1b]0;title\x07 \x1b[2J \x9b31m \u202e \r end";
  fileWith(
    jsonLines([
      header({ id: hostile, cwd: hostile }),
      ...chain([user(hostile), { type: "session_info", name: hostile }]),
    ]),
    pathOf("a"),
  );
  for (const args of [["sessions"], ["sessions", "--json"], ["search", "needle"]]) {
    const { stdout } = await run(...args);
    expect(stdout).toContain("needle");
    expect(stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  }
  expect((await json("sessions"))[0].title).toBe(hostile);
});

test("several commands can build one index at once, each with complete results", async () => {
  const { add, json } = commandHome();
  const rows = Array.from({ length: 100 }, () => result("t", `needle ${"filler ".repeat(1500)}`));
  for (let number = 0; number < 20; number++) add(`s${number}`, rows);
  const results = await Promise.all([1, 2, 3].map(() => json("search", "needle", "--limit", "5000")));
  expect(results.map((hits) => hits.length)).toEqual([2000, 2000, 2000]);
});

test("an index from a newer Plimsoll is refused by name", async () => {
  const { json, run, database } = commandHome();
  await json("sessions");
  new Sqlite(database).exec("INSERT INTO migrations (name, checksum) VALUES ('from the future', '')").close();
  for (const command of ["sessions", "rebuild", "doctor"]) {
    const { status, stdout, stderr } = await run(command);
    expect([status, stdout + stderr]).toEqual([
      1,
      expect.stringContaining('("from the future") from a newer Plimsoll'),
    ]);
  }
});

test("open serves the session that it was given until it is stopped", async () => {
  const { add, launch, run } = commandHome();
  add("abcdef", [user("hi")]);
  const child = launch("abc", "--no-open");
  onTestFinished(() => void child.kill());
  const [line] = await once(createInterface(child.stdout), "line");
  const { origin, search, hash, port } = new URL(line);
  const body = JSON.stringify({ key: hash.replace("#/session/", "") });
  expect(await (await fetch(`${origin}/api/session${search}`, { method: "POST", body })).json()).toMatchObject({
    id: "abcdef",
  });
  expect(await run("open", "--port", port, "--no-open")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("already in use"),
  });
  child.kill("SIGINT");
  expect((await once(child, "exit"))[0]).toBe(process.platform === "win32" ? null : 0);
});
