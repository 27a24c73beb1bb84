import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readPoints } from "@plimsoll/core/compaction/read-points";
import { resolveSettings } from "@plimsoll/core/config/layers";
import { settingsSchema } from "@plimsoll/core/config/schema";
import { markedIn } from "@plimsoll/core/privacy/markers";
import { projectFolder } from "@plimsoll/core/working-set/file-event";
import { shellEvents } from "@plimsoll/core/working-set/shell-events";
import { parseScript } from "@plimsoll/core/working-set/shell-script";
import { findSecrets } from "@plimsoll/engine/privacy/secret-scanner";
import { tensorIn } from "@plimsoll/engine/semantic/safetensors";
import { readSession } from "@plimsoll/pi/session/read-session";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { scratchLibrary } from "../support/library.ts";
import { fileWith, jsonLines, reply, scratchFolder, sessionFile, user } from "../support/session-files.ts";
import { rowsAround, viewsOf } from "./every-view.ts";
import { damaged, jumble, mistyped, sampled } from "./random.ts";

/** Each view of each file must be given, and no file may change. */
async function expectReadable(contents: (string | Buffer)[]) {
  const folder = scratchFolder();
  const failures: string[] = [];
  for (const [number, content] of contents.entries()) {
    const path = fileWith(content, join(folder, `${number}.jsonl`));
    for (const [name, view] of Object.entries(viewsOf(path, folder))) {
      await view().catch((error) => failures.push(`${name} of ${number}: ${error.stack.split("\n", 3).join("")}`));
    }
    expect(readFileSync(path).equals(Buffer.from(content))).toBe(true);
  }
  // Damage can move a call off the last branch, and it is then rightly refused.
  expect(failures.filter((failure) => !failure.includes("is not on the branch"))).toEqual([]);
}

const rows = rowsAround("cat a.ts\nconst total = 12;");

it("shows a session with damaged bytes", async () =>
  expectReadable(await sampled(damaged(Buffer.from(jsonLines(rows))), 25)));

it("shows a session with fields of the wrong kind", async () =>
  expectReadable((await sampled(mistyped(rows, 40), 40)).map(jsonLines)));

it("shows a session whose model is named as a property of every object", () =>
  expectReadable([jsonLines([...rows, { ...reply("Hi.", { provider: "", model: "constructor" }), id: "last" }])]));

it("shows a session of jumbled syntax", async () =>
  expectReadable((await sampled(jumble, 25)).map((text) => jsonLines(rowsAround(text)))));

it.each(["[]", "{}"])("shows a session whose tool arguments are 100,000 deep in %s, and says so", async (pair) => {
  const deep = `${(pair === "[]" ? "[" : '{"a":').repeat(100_000)}1${pair[1]?.repeat(100_000)}`;
  const content = jsonLines(rowsAround("Hello.", { deep: "DEEP" })).replace('"DEEP"', deep);
  await expectReadable([content]);
  expect(readSession(fileWith(content), () => {}).problems).toMatchObject([{ line: 3, kind: "nestedTooDeeply" }]);
});

it("finds only ranges that lie in the text", async () => {
  const isSound = (text: string) =>
    [...findSecrets(text), ...markedIn(text)].every(
      ({ start, end }) => 0 <= start && start <= end && end <= text.length,
    ) &&
    parseScript(text)
      .flatMap((commands) => commands.flatMap(({ words }) => words))
      .every((word) => word.start === undefined || text.startsWith(word.text, word.start)) &&
    readPoints(text).length <= text.length;
  expect((await sampled(jumble, 2000)).filter((text) => !isSound(text))).toEqual([]);
});

it.each([
  ["cd a;", 1001],
  ["python -c 'write()';", 51],
])("doubts every file after a script that repeats %s %i times", (command, times) => {
  const project = projectFolder("/shop");
  const events = shellEvents({ id: "a", field: "", text: command.repeat(times) }, undefined, project);
  expect(events).toEqual([{ kind: "changed", path: project }]);
});

it("takes any query", async () => {
  const { search, pathOf } = scratchLibrary();
  sessionFile([user("cat a.ts")], pathOf("one"));
  for (const query of await sampled(jumble, 50)) expect((await search(query)).length).toBeLessThan(2);
});

it("makes valid settings of any file", async () => {
  const written = settingsSchema.parse({ privacy: { paths: { ".env": "local-only" } } });
  const texts = fc.oneof(
    damaged(Buffer.from(JSON.stringify(written))).map(String),
    mistyped([written], 10).map(([settings]) => JSON.stringify(settings)),
  );
  const deep = [1000, 3000, 100_000].map((depth) => `{"privacy":{"paths":${"[".repeat(depth)}${"]".repeat(depth)}}}`);
  for (const text of [...(await sampled(texts, 200)), ...deep]) {
    const { settings } = resolveSettings([
      { scope: "global", path: "a", fromDs4: false, content: { kind: "text", text } },
    ]);
    expect(settingsSchema.safeParse(settings).error).toBeUndefined();
  }
});

it("gives a tensor of the shape that it states, or an error", async () => {
  const description = Buffer.from(JSON.stringify({ rows: { dtype: "F32", shape: [2, 3], data_offsets: [0, 24] } }));
  const file = Buffer.concat([Buffer.alloc(8), description, Buffer.alloc(24)]);
  file.writeUInt32LE(description.length);
  const tensors = (await sampled(damaged(file), 500)).flatMap((bytes) => {
    try {
      return tensorIn(bytes, "rows") ?? [];
    } catch {
      return [];
    }
  });
  expect(new Set(tensors.map(({ shape, values }) => `${shape} ${values.length}`))).toEqual(new Set(["2,3 6"]));
});
