import { appendFileSync, readFileSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  chain,
  fileWith,
  header,
  jsonLines,
  message,
  reply,
  sessionFile,
  user,
} from "../../../../test/support/session-files.ts";
import { changeSince } from "./cursor.ts";
import { MAX_LINE_BYTES, MAX_PROBLEMS } from "./problems.ts";
import { loadEntries, readSession } from "./read-session.ts";
import { SessionTree } from "./tree.ts";

function read(path, cursor?) {
  const entries = [];
  const outcome = readSession(path, (entry, place) => entries.push({ ...entry, ...place }), cursor);
  const links = entries.map(({ id, parentId, bridged }) => `${parentId ?? ""}${bridged ? "~>" : ">"}${id}`);
  return { ...outcome, entries, links, found: outcome.problems.map(({ line, kind }) => `${line} ${kind}`) };
}

const readRows = (rows) => read(fileWith(jsonLines(rows)));
const talk = chain([user("one\u2028two é 日本"), reply('say "}" \\'), user("three"), reply("four")]);
const [e1, e2, e3, e4] = talk;
const half = (row) => JSON.stringify(row).slice(0, 150);
const withoutIds = ({ id, parentId, ...row }) => row;
const oldCompaction = { type: "compaction", timestamp: e4.timestamp, summary: "s", firstKeptEntryIndex: 3 };
const format1 = [header({ version: undefined, branchedFrom: "/a.jsonl" }), ...talk.map(withoutIds), oldCompaction];

describe.each([
  ["format 1", format1],
  ["format 3", [header(), ...talk]],
])("%s gives the same session", (_, rows) => {
  const clean = jsonLines(rows);
  test.each([
    ["with a BOM", `\uFEFF${clean}`],
    ["with CRLF", clean.replaceAll("\n", "\r\n")],
    ["with blank lines", `\n${clean.replaceAll("\n", "\n \r\n\n")}`],
    ["with no final newline", clean.trimEnd()],
    ["under a title record", `{"type":"title","v":1,"title":""}\n${clean}`],
    ["under a title in words", `My session\n\n${clean}`],
  ])("%s", (_, text) => {
    const essence = ({ header, problems, entries }) => [
      header,
      problems,
      entries.map(({ line, offset, length, ...entry }) => entry),
    ];
    const path = fileWith(text);
    const variant = read(path);
    expect(essence(variant)).toEqual(essence(read(fileWith(clean))));
    expect(variant.problems).toEqual([]);
    expect(variant.entries).toMatchObject(loadEntries(path, variant.entries));
    expect(readFileSync(path, "utf8")).toBe(text);
  });
});

test("format 1 is chained in file order, and a corrupt line shifts no id", () => {
  const clean = readRows(format1);
  expect(clean.header).toMatchObject({ version: 1, parentSession: "/a.jsonl" });
  expect(clean.links.slice(0, 2)).toEqual([">entry-1", "entry-1>entry-2"]);
  expect(clean.entries.at(-1).firstKeptEntryId).toBe("entry-3");
  expect(readRows(format1.with(2, "garbage")).links.slice(0, 2)).toEqual([">entry-1", "entry-1>entry-3"]);
});

test("oh-my-pi's title and model, format 2's role, and unknown types and roles are kept", () => {
  const rows = [
    { type: "model_change", model: "openai/gpt" },
    message({ role: "hookMessage", content: "hint" }),
    { type: "credential_pin", hash: "h" },
    message({ role: "narrator", content: "once" }),
  ];
  const { title, entries, problems } = readRows([
    { type: "title", title: "Cart" },
    header({ version: 2 }),
    ...chain(rows),
  ]);
  expect([title, problems]).toEqual(["Cart", []]);
  expect(entries).toMatchObject([
    { model: "openai/gpt", line: 3 },
    { message: { role: "note", source: "extension" } },
    { type: "unknown", rawType: "credential_pin", raw: { hash: "h" } },
    { role: "narrator", message: null },
  ]);
});

test.each([
  ["a corrupt line", [e1, "\0\0\0", e3], [">e1", "e1~>e3"], ["3 corruptLine"]],
  ["a line of JSON that is no record", [e1, "null", e2], [">e1", "e1>e2"], ["3 corruptLine"]],
  [
    "a corrupt line that began a branch",
    [e1, e2, half({ ...e3, parentId: "e1" }), e4],
    [">e1", "e1>e2", "e1~>e4"],
    ["4 corruptLine"],
  ],
  [
    "half a record before a whole one",
    [e1, half(e2) + JSON.stringify(e3), e4],
    [">e1", "e1~>e3", "e3>e4"],
    ["3 gluedLine"],
  ],
  [
    "half a record after a whole one",
    [e1, JSON.stringify(e2) + half(e3), e4],
    [">e1", "e1~>e2", "e2~>e4"],
    ["3 gluedLine"],
  ],
  [
    "two whole records on a line",
    [e1, JSON.stringify(e2) + JSON.stringify(e3)],
    [">e1", "e1~>e2", "e2~>e3"],
    ["3 gluedLine"],
  ],
  [
    "a missing parent with two children",
    [e1, e3, { ...e4, parentId: "e2" }],
    [">e1", "e1~>e3", "e1~>e4"],
    ["3 missingParent"],
  ],
  ["a cycle", [{ ...e1, parentId: "e3" }, e2, e3], ["~>e1", "e1>e2", "e2>e3"], ["2 parentCycle"]],
  ["its own parent", [e1, { ...e2, parentId: "e2" }], [">e1", "e1~>e2"], ["3 parentCycle"]],
  [
    "a cycle further on",
    [{ ...e4, parentId: "e2" }, { ...e2, parentId: "e3" }, e3],
    ["~>e3", "e3>e2", "e2>e4"],
    ["4 parentCycle"],
  ],
  ["a missing parent further on", [e1, e4, e3], [">e1", "e1~>e3", "e3>e4"], ["4 missingParent"]],
  ["an entry that names no parent", [e1, { ...e2, parentId: undefined }], [">e1", "e1~>e2"], ["3 missingParent"]],
  [
    "a misspelt role",
    [e1, { ...e2, message: { ...e2.message, role: "asistant" } }],
    [">e1", "e1>e2"],
    ["3 unknownType"],
  ],
  ["a role in capitals", [{ ...e1, message: { ...e1.message, role: "User" } }], [">e1"], ["2 unknownType"]],
  ["a misspelt type", [e1, { ...e2, type: "mesage" }, e3], [">e1", "e1>e2", "e2>e3"], ["3 unknownType"]],
  ["a repeated line", [e1, e2, e2, e3], [">e1", "e1>e2", "e2>e3"], ["4 repeatedEntry"]],
  [
    "a repeated id",
    [e1, e2, { ...e3, id: "e1" }, { ...e4, parentId: "e1" }],
    [">e1", "e1>e2", "e2>e1~3", "e1~3>e4"],
    ["4 repeatedId"],
  ],
  ["a repeated header", [e1, header({ id: "other" }), e2], [">e1", "e1>e2"], ["3 repeatedHeader"]],
  [
    "format 1 entries under a later header",
    [withoutIds(e1), withoutIds(e2)],
    ["~>entry-1", "entry-1~>entry-2"],
    ["2 missingId"],
  ],
])("%s is read past and named", (_, rows, links, found) => {
  const path = fileWith(jsonLines([header(), ...rows]));
  const session = read(path);
  expect(session).toMatchObject({ links, found, header: { id: "session-1" } });
  expect(session.entries).toMatchObject(loadEntries(path, session.entries));
});

test("lines in any order give the tree that Pi builds, and the branch that it resumes", async () => {
  const rows = chain([user("a"), reply("b"), user("c"), reply("d"), { ...user("e"), parentId: "e2" }, reply("f")]);
  const shuffled = fc.shuffledSubarray(rows, { minLength: rows.length });
  const property = fc.property(shuffled, fc.option(fc.constantFrom(...rows)), (lines, repeated) => {
    const path = fileWith(jsonLines([header(), ...lines, ...(repeated ? [repeated] : [])]));
    const { entries, links, problems, cursor } = read(path);
    expect(links.toSorted()).toEqual(rows.map(({ id, parentId }) => `${parentId ?? ""}>${id}`).sort());
    expect(problems.map(({ kind }) => kind)).toEqual(repeated ? ["repeatedEntry"] : []);
    const tree = new SessionTree();
    for (const entry of entries) tree.add(entry);
    tree.resumesAt = cursor.last.id;
    const ids = (branch) => branch.map(({ id }) => id);
    expect(ids(tree.branchThrough())).toEqual(ids(SessionManager.open(path).getBranch()));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("the whole record is recovered wherever the one before it was torn", () => {
  const torn = JSON.stringify(e2);
  const path = fileWith("");
  for (let cut = 1; cut < torn.length; cut++) {
    writeFileSync(path, jsonLines([header(), e1, torn.slice(0, cut) + JSON.stringify({ ...e2, id: "e9" })]));
    expect(read(path).links).toEqual([">e1", "e1~>e9"]);
  }
});

test("a compaction whose first kept entry is lost keeps from the next", () => {
  const compaction = { type: "compaction", id: "c", parentId: "e4", summary: "s", firstKeptEntryId: "e2" };
  expect(readRows([header(), e1, "?", e3, e4, compaction]).entries.at(-1).firstKeptEntryId).toBe("e3");
});

test("a file with no header is read, and one that is no session is named", () => {
  expect(readRows([e1, e2])).toMatchObject({ header: null, links: [">e1", "e1>e2"], found: ["1 missingHeader"] });
  const log = jsonLines(Array(5000).fill({ type: "user", level: "info" }));
  for (const content of ["", log, Buffer.from(jsonLines([header(), e1]), "utf16le")]) {
    const other = read(fileWith(content));
    expect(other).toMatchObject({ links: [], found: ["1 notASession"] });
    expect(other.cursor.line).toBeLessThan(200);
  }
});

test("a torn last line is reported, then read once it is complete", () => {
  const path = fileWith(jsonLines([header(), e1]) + half(e2));
  const first = read(path);
  expect(first).toMatchObject({ links: [">e1"], found: ["3 tornLine"] });
  appendFileSync(path, `${JSON.stringify(e2).slice(150)}\n`);
  expect(changeSince(path, first.cursor)).toBe("appended");
  expect(read(path, first.cursor)).toMatchObject({ links: ["e1>e2"], found: [] });
});

test("reading a file as it grows, by any bytes at a time, equals reading it whole", async () => {
  const rows = [
    header(),
    e1,
    e2,
    e2,
    "junk",
    e4,
    { ...e3, id: "b", parentId: "e1" },
    half(e3) + JSON.stringify({ ...e4, id: "g" }),
  ];
  const path = fileWith("");
  for (const text of [
    jsonLines(rows),
    jsonLines([header(), e1, e4, e3, e2]),
    jsonLines(format1).replaceAll("\n", "\r\n"),
  ]) {
    const bytes = Buffer.from(text);
    const withoutLengths = (entries) => entries.map(({ length, ...entry }) => entry);
    const whole = read(fileWith(bytes));
    const property = fc.property(fc.array(fc.nat(bytes.length), { maxLength: 30 }), (cuts) => {
      let entries = [];
      let last: ReturnType<typeof read> | undefined;
      for (const cut of [...cuts.sort((a, b) => a - b), bytes.length]) {
        writeFileSync(path, bytes.subarray(0, cut));
        const resumes = last && changeSince(path, last.cursor) !== "rewritten";
        last = read(path, resumes ? JSON.parse(JSON.stringify(last.cursor)) : undefined);
        entries = resumes ? [...entries, ...last.entries] : last.entries;
      }
      expect(withoutLengths(entries)).toEqual(withoutLengths(whole.entries));
      expect(last.problems).toEqual(whole.problems);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  }
});

test("however ids repeat, dangle or loop, a read that is resumed at any lines equals a whole one", async () => {
  const id = fc.constantFrom("a", "b", "c", "d", "e");
  const step = fc.record({
    id,
    parent: fc.oneof(fc.constant("last"), id, fc.constant(null)),
    shape: fc.constantFrom("whole", "whole", "whole", "other", "torn", "glued", "compaction", "idless"),
    pauses: fc.boolean(),
  });
  const path = fileWith("");
  const property = fc.property(fc.array(step, { maxLength: 9 }), (steps) => {
    writeFileSync(path, jsonLines([header()]));
    let resumed = read(path);
    for (const [at, { id, parent, shape, pauses }] of steps.entries()) {
      const row = { ...e1, id, parentId: parent === "last" ? (steps[at - 1]?.id ?? null) : parent };
      const shapes = {
        whole: row,
        other: { ...row, timestamp: e4.timestamp },
        torn: half(row),
        glued: half(e2) + JSON.stringify(row),
        compaction: { ...row, type: "compaction", summary: "s", firstKeptEntryId: "b" },
        idless: withoutIds(row),
      };
      appendFileSync(path, jsonLines([shapes[shape]]));
      if (!pauses && at < steps.length - 1) continue;
      const resumes = changeSince(path, resumed.cursor) === "appended";
      const next = read(path, resumes ? resumed.cursor : undefined);
      resumed = { ...next, entries: [...(resumes ? resumed.entries : []), ...next.entries] };
    }
    const whole = read(path);
    expect([resumed.entries, resumed.found, resumed.cursor.last]).toEqual([
      whole.entries,
      whole.found,
      whole.cursor.last,
    ]);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([1, 300])("an id that is repeated by the last of %i appended entries is renamed", (count) => {
  const rows = chain(Array.from({ length: count + 2 }, () => user("a")));
  const path = fileWith(jsonLines([header(), ...rows.slice(0, 2)]));
  const { cursor } = read(path);
  appendFileSync(path, jsonLines([...rows.slice(2, -1), { ...rows.at(-1), id: "e1" }]));
  const { links, found } = read(path, cursor);
  expect([links.at(-1), found]).toEqual([`e${count + 1}>e1~${count + 2}`, [`${count + 3} repeatedId`]]);
});

test("a rewrite or a truncation is told from an append", () => {
  const path = fileWith(jsonLines(format1));
  const { cursor } = read(path);
  expect(changeSince(path, cursor)).toBe("none");
  utimesSync(path, 1, 1);
  expect(changeSince(path, cursor)).toBe("rewritten");
  writeFileSync(path, jsonLines([header(), ...talk, ...talk]));
  expect(changeSince(path, cursor)).toBe("rewritten");
  truncateSync(path, 100);
  expect(changeSince(path, cursor)).toBe("rewritten");
});

test("a 20 MB line is read, and one past the limit is skipped", () => {
  const text = "é".repeat(10_000_000);
  const path = sessionFile([user("a"), user(text)]);
  truncateSync(path, statSync(path).size + MAX_LINE_BYTES + 1);
  appendFileSync(path, `\n${jsonLines([e4])}`);
  const { entries, links, found } = read(path);
  expect(entries[1].message.content[0].text === text).toBe(true);
  expect({ links, found }).toEqual({ links: [">e1", "e1>e2", "e2~>e4"], found: ["4 oversizedLine"] });
});

test("the list of problems is bounded, and says so", () => {
  const { problems } = readRows([header(), ...Array(500).fill("junk")]);
  expect(problems).toHaveLength(MAX_PROBLEMS + 1);
  expect(problems.at(-1).kind).toBe("tooManyProblems");
});
