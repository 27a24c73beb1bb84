import {
  appendFileSync,
  chmodSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { indexText, listFiles } from "@plimsoll/engine/index/indexer";
import { deleteIndex, withIndex } from "@plimsoll/engine/index/shared-index";
import { piFormat } from "@plimsoll/pi/session/pi-format";
import Sqlite from "better-sqlite3";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scratchLibrary } from "../../../../test/support/library.ts";
import {
  chain,
  fileWith,
  header,
  jsonLines,
  reply,
  sessionFile,
  usage,
  user,
} from "../../../../test/support/session-files.ts";
import { thisThread } from "../workers/this-thread.ts";

const talk = (...words) => words.flatMap((word) => [user(`ask ${word}`), reply(`answer ${word}`)]);
const textOf = (rows, fields = {}) => jsonLines([header(fields), ...chain(rows)]);

function rowCounts(database) {
  const db = new Sqlite(database, { readonly: true });
  const count = (table) => db.prepare(`SELECT count(*) FROM ${table}`).pluck().get();
  const counts = {
    sessions: count("sessions"),
    listings: count("listings"),
    entries: count("entries"),
    texts: count("entry_text"),
  };
  db.close();
  return counts;
}

describe("following files", () => {
  test("lists a session before its text is searchable", async () => {
    const { library, pathOf } = scratchLibrary();
    sessionFile(talk("alpha", "beta"), pathOf("a"));
    await library.list();
    expect(await thisThread.run("sessions", library.shelf)).toMatchObject([
      { title: "ask alpha", entries: 4, calls: 2, cost: 0.02, problems: [] },
    ]);
    expect(rowCounts(library.database)).toMatchObject({ entries: 4, texts: 0 });
  });

  test("reads only what was appended, and a torn line once it is whole", async () => {
    const { library, pathOf, sessions, search } = scratchLibrary();
    const text = textOf(talk("alpha", "beta"));
    fileWith(text.slice(0, -30), pathOf("a"));
    expect(await sessions()).toMatchObject([{ entries: 3, problems: [{ line: 5, kind: "tornLine" }] }]);

    appendFileSync(pathOf("a"), text.slice(-30));
    const read = [];
    const list = (path, before) => {
      const result = piFormat.list(path, before);
      read.push(...result.added);
      return result;
    };
    withIndex(library.database, (index) => listFiles(index, { ...piFormat, list }, [pathOf("a")]));
    expect(read).toHaveLength(1);
    expect(await sessions()).toMatchObject([{ entries: 4, calls: 2, problems: [] }]);
    expect(await search("beta")).toHaveLength(2);
  });

  test("sees a rewrite in the middle that keeps the size and the modification time", async () => {
    const { pathOf, search } = scratchLibrary();
    const padding = "x ".repeat(20_000);
    const path = sessionFile(talk(padding, "before", padding), pathOf("a"));
    utimesSync(path, 1000, 1000);
    expect(await search("before")).toHaveLength(2);
    writeFileSync(path, readFileSync(path, "utf8").replaceAll("before", "latter"));
    utimesSync(path, 1000, 1000);
    expect([(await search("before")).length, (await search("latter")).length]).toEqual([0, 2]);
  });

  test("leaves no row behind after a truncation, a move and a deletion", async () => {
    const { library, pathOf, sessions, search } = scratchLibrary();
    sessionFile(talk("alpha", "beta"), pathOf("a"));
    await sessions();
    truncateSync(pathOf("a"), textOf(talk("alpha")).length);
    expect(await search("beta")).toEqual([]);
    renameSync(pathOf("a"), pathOf("b"));
    expect(await sessions()).toMatchObject([{ path: pathOf("b"), entries: 2 }]);
    expect(rowCounts(library.database)).toEqual({ sessions: 1, listings: 1, entries: 2, texts: 2 });
    rmSync(pathOf("b"));
    expect(await sessions()).toEqual([]);
    expect(rowCounts(library.database)).toEqual({ sessions: 0, listings: 0, entries: 0, texts: 0 });
  });

  test("after any run of changes, it holds what a rebuilt index does", async () => {
    const rows = [...talk("alpha", "beta"), { type: "session_info", name: "Named" }, ...talk("gamma")];
    const clean = textOf(rows);
    const versions = [
      clean,
      textOf(talk("beta", "alpha", "delta")),
      clean.replace("ask beta", '"'),
      `\uFEFF${clean.replaceAll("\n", "\r\n")}`,
    ];
    const step = fc.record({ file: fc.nat(1), version: fc.nat(3), length: fc.option(fc.nat(clean.length + 200)) });
    const { library, pathOf, sessions, overview, search } = scratchLibrary();
    const everything = async () => [await sessions(), await overview(), await search("answer")];
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 8 }), async (steps) => {
        for (const { file, version, length } of steps) {
          if (length === null) rmSync(pathOf(`${file}`), { force: true });
          else fileWith(versions[version].slice(0, length), pathOf(`${file}`));
          await sessions();
        }
        const followed = [await everything(), rowCounts(library.database)];
        deleteIndex(library.database);
        expect([await everything(), rowCounts(library.database)]).toEqual(followed);
      }),
      { seed: 2, numRuns: 40 },
    );
  });

  test("goes on when the cache is deleted under it", async () => {
    const { library, pathOf, search } = scratchLibrary();
    sessionFile(talk("alpha"), pathOf("a"));
    const hits = await search("alpha");
    rmSync(dirname(library.database), { recursive: true });
    expect(await search("alpha")).toEqual(hits);
    expect(rowCounts(library.database).texts).toBe(2);
  });

  test("indexes the rest of a session when another process has saved only its opening", async () => {
    const { library, pathOf, search } = scratchLibrary();
    const path = sessionFile(talk("alpha", "beta"), pathOf("a"));
    await library.list();
    const unfinished = withIndex(library.database, (index) => {
      const textsAt = (file, places) => {
        index.saveTexts([{ row: index.session(path).row, from: 0, texts: ["ask alpha"] }]);
        return piFormat.textsAt(file, places);
      };
      return indexText(index, { ...piFormat, textsAt }, [path]);
    });
    expect(unfinished).toEqual([path]);
    expect(await search("ask")).toHaveLength(2);
  });

  test("loses no text when a file is emptied and written back during indexing", async () => {
    const { library, pathOf, search } = scratchLibrary();
    const path = sessionFile(talk("alpha"), pathOf("a"));
    await library.list();
    truncateSync(path);
    await library.indexText();
    sessionFile(talk("alpha"), path);
    expect(await search("alpha")).toHaveLength(2);
  });
});

describe("sources", () => {
  test("a bad file is listed with its cause, beside the others", async () => {
    const { pathOf, sessions } = scratchLibrary();
    sessionFile(talk("alpha"), pathOf("good"));
    fileWith("", pathOf("empty"));
    fileWith(
      Uint8Array.from({ length: 5000 }, (_, index) => index * 7),
      pathOf("noise"),
    );
    expect((await sessions()).map(({ title, problems }) => [title, problems[0]?.kind])).toEqual([
      ["ask alpha", undefined],
      ["empty.jsonl", "notASession"],
      ["noise.jsonl", "notASession"],
    ]);
  });

  test("a file that cannot be read says so, until it can be", async () => {
    const { library, pathOf, sessions } = scratchLibrary();
    const paths = [sessionFile(talk("alpha"), pathOf("a")), sessionFile(talk("beta"), pathOf("b"))];
    // Permissions do not stop root, whom tests may run as.
    const list = (path, before) => (path === paths[0] ? readFileSync(dirname(path)) : piFormat.list(path, before));
    withIndex(library.database, (index) => listFiles(index, { ...piFormat, list }, paths));
    expect(await sessions()).toMatchObject([
      { title: "ask beta" },
      { entries: 0, problems: [{ kind: "unreadable", message: expect.stringContaining("EISDIR") }] },
    ]);
    chmodSync(paths[0], 0o600);
    expect(await sessions()).toMatchObject([{ entries: 2, problems: [] }, { entries: 2 }]);
  });

  test("finds a project's own session folder on the first run", async () => {
    const { home, pathOf, sessions } = scratchLibrary();
    const project = join(home, "shop");
    for (const folder of [".pi", "chats"]) mkdirSync(join(project, folder), { recursive: true });
    writeFileSync(join(project, ".pi", "settings.json"), '{ "sessionDir": "chats" }');
    fileWith(textOf(talk("alpha"), { cwd: project }), pathOf("a"));
    sessionFile(talk("beta"), join(project, "chats", "b.jsonl"));
    expect((await sessions()).map(({ title }) => title).sort()).toEqual(["ask alpha", "ask beta"]);
  });

  test("what one library opened stays out of another's list and search", async () => {
    const first = scratchLibrary();
    first.library.open(sessionFile(talk("private")));
    expect(await first.search("private")).toHaveLength(2);
    const second = scratchLibrary(first);
    expect([await second.sessions(), await second.search("private")]).toEqual([[], []]);
  });

  test("the index holds no copy of a message", async () => {
    const { library, pathOf, sessions } = scratchLibrary();
    sessionFile([user("hello"), reply("the quick brown fox ".repeat(50_000))], pathOf("a"));
    await sessions();
    await thisThread.run("closeIndex", library.database);
    expect(readFileSync(library.database).includes("quick brown")).toBe(false);
    expect(statSync(library.database).size).toBeLessThan(statSync(pathOf("a")).size / 2);
  });
});

describe("forks", () => {
  const shared = [user("start"), reply("shared", { usage: usage(100, 1) })];
  const fork = (id, parentSession, cost, day) =>
    textOf([...shared, user(id), reply(id, { usage: usage(100 + cost, cost) })], {
      id,
      parentSession,
      timestamp: `2030-01-0${day}T00:00:00Z`,
    });

  test("copied spend counts once, whichever files remain", async () => {
    const { pathOf, sessions, overview } = scratchLibrary();
    fileWith(textOf(shared, { id: "parent" }), pathOf("parent"));
    fileWith(fork("left", pathOf("parent"), 2, 1), pathOf("left"));
    fileWith(fork("right", "C:\\moved\\parent.jsonl", 4, 2), pathOf("right"));
    const figures = async () =>
      Object.fromEntries((await sessions()).map((row) => [row.id, [row.cost, row.copiedCost, row.parentKey]]));
    const parentKey = (await sessions()).find(({ id }) => id === "parent").key;
    expect(await figures()).toEqual({ parent: [1, 0, null], left: [3, 1, parentKey], right: [5, 1, parentKey] });
    expect((await overview()).totals).toMatchObject({ sessions: 3, calls: 3, cost: 7 });
    expect((await sessions()).map(({ calls, copiedCalls }) => calls - copiedCalls)).toEqual([1, 1, 1]);

    rmSync(pathOf("parent"));
    expect(await figures()).toEqual({ left: [3, 0, null], right: [5, 1, null] });
    const { totals, ...groups } = await overview();
    expect(totals).toMatchObject({ sessions: 2, calls: 3, cost: 7 });
    for (const group of Object.values(groups)) expect(group.reduce((sum, { cost }) => sum + cost, 0)).toBe(7);
  });

  test("a copy of a file counts once, and an unrelated session with the same entries counts too", async () => {
    const { pathOf, overview } = scratchLibrary();
    for (const [name, id] of [
      ["a", "one"],
      ["copy", "one"],
      ["b", "two"],
    ])
      fileWith(textOf(shared, { id }), pathOf(name));
    expect((await overview()).totals).toMatchObject({ sessions: 3, cost: 2 });
  });

  test("a summary's spend goes to the model in use, and is no call", async () => {
    const { pathOf, overview } = scratchLibrary();
    sessionFile([...shared, { type: "compaction", summary: "short", usage: usage(50, 0.5) }], pathOf("a"));
    expect((await overview()).byModel).toMatchObject([{ calls: 1, cost: 1.5, sessions: 1 }]);
  });
});
