import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  chain,
  fileWith,
  header,
  jsonLines,
  message,
  reply,
  result,
  sessionFile,
  toolCall,
  usage,
  user,
} from "../../../../test/support/session-files.ts";
import { OpenSession } from "../session/open-session.ts";
import { transcriptBodiesOf, transcriptOf } from "./transcript.ts";

function show(path, leafId?) {
  const session = new OpenSession(path);
  const { rows } = transcriptOf(session, leafId);
  return {
    rows,
    bodies: transcriptBodiesOf(
      session,
      rows.map((row) => row.entryId),
      leafId,
    ),
  };
}

const read = (id, path) => toolCall(id, "read", { path });
const pairs = (bodies) =>
  bodies.flatMap(({ parts }) =>
    parts.filter(({ type }) => type === "toolCall").map((call) => [call.path, call.result?.parts[0].text]),
  );

test("a result belongs to the nearest earlier call, though ids are empty or used twice", () => {
  const { rows, bodies } = show(
    sessionFile([
      reply([read("1", "unanswered")]),
      reply([read("1", "a"), read("", "b"), read("", "c")]),
      result("", "B"),
      result("1", "A"),
      result("", "C"),
      result("1", "again"),
      result("9", "orphan"),
    ]),
  );
  expect(pairs(bodies)).toEqual([
    ["unanswered", undefined],
    ["a", "A"],
    ["b", "B"],
    ["c", "C"],
  ]);
  expect(rows.map(({ kind, call, resultIds }) => [kind, call, resultIds.length])).toEqual([
    ["assistant", 1, 0],
    ["assistant", 2, 3],
    ["toolResult", null, 0],
    ["toolResult", null, 0],
  ]);
});

test("each branch shows its own result", () => {
  const path = sessionFile([reply([read("1", "a")]), result("1", "old"), { ...result("1", "new"), parentId: "e1" }]);
  expect(pairs(show(path).bodies)).toEqual([["a", "new"]]);
  expect(pairs(show(path, "e2").bodies)).toEqual([["a", "old"]]);
});

test("both forms of edit arguments give the same edits", () => {
  const change = { oldText: "a", newText: "b" };
  const calls = [
    toolCall("1", "edit", { path: "f", ...change }),
    toolCall("2", "edit", { path: "f", edits: [change] }),
  ];
  const [flat, listed] = show(sessionFile([reply(calls)])).bodies[0].parts;
  expect(flat).toEqual(listed);
  expect(flat.edits).toMatchObject([{ oldText: { text: "a" }, newText: { text: "b" } }]);
  expect(JSON.parse(flat.arguments.text)).toEqual({ path: "f" });
});

test("only raster images become data URLs, and huge text is cut with a count", () => {
  const image = (mimeType, data) => ({ type: "image", mimeType, data });
  const content = [
    image("image/png", "AAAA"),
    image("image/svg+xml", "AAAA"),
    image("image/png", '"><'),
    { type: "text", text: "x".repeat(100_007) },
  ];
  expect(show(sessionFile([user(content)])).bodies[0].parts).toMatchObject([
    { dataUrl: "data:image/png;base64,AAAA" },
    { heading: "Image not shown" },
    { heading: "Image not shown" },
    { omittedCharacters: 7 },
  ]);
});

test("unknown types, roles, fields and blocks are shown as such", () => {
  const { rows, bodies } = show(
    sessionFile([
      { type: "pin", hash: "h" },
      message({ role: "narrator", line: "once" }),
      reply([{ type: "audio" }], { ttft: 4 }),
    ]),
  );
  expect(rows.map(({ kind }) => kind)).toEqual(["unknown", "unknown", "assistant"]);
  expect(bodies.map(({ parts }) => parts.map(({ text }) => JSON.parse(text)))).toEqual([
    [{ hash: "h" }],
    [{ message: { role: "narrator", line: "once" } }],
    [{ type: "audio" }, { ttft: 4 }],
  ]);
});

test("what the model did not see is shown, and said to be so", () => {
  const { bodies } = show(
    sessionFile([
      message({ role: "bashExecution", command: "ls", output: "a.ts", excludeFromContext: true }),
      user("oops"),
      { type: "context_edit", targetId: "e2", replacement: null },
    ]),
  );
  expect(bodies[0].parts[0].text).toContain("a.ts");
  expect(bodies.flatMap(({ notices }) => notices)).toEqual([
    "This command was kept from the model.",
    "This entry was later left out of the context.",
  ]);
});

test("arguments nested past the stack are named, not thrown", () => {
  const deep = `${"[".repeat(50_000)}${"]".repeat(50_000)}`;
  const text = jsonLines([header(), ...chain([reply([toolCall("1", "t", { deep: "DEEP" })])])]).replace('"DEEP"', deep);
  expect(show(fileWith(text)).bodies[0].parts[0].arguments.text).toContain("[nested more than 200 deep]");
});

test("a field of the wrong type, anywhere, breaks nothing", async () => {
  const prompt = {
    role: "system",
    content: "p",
    sections: { a: "b" },
    toolsAdded: [{ name: "t" }],
    toolsRemoved: [{ name: "u" }],
  };
  const valid = [
    header(),
    ...chain([
      message(prompt),
      user([{ type: "image", mimeType: "image/png", data: "AAAA" }]),
      reply([
        { type: "thinking", thinking: "t", thinkingSignature: "s" },
        toolCall("1", "edit", { path: "a", edits: [{ oldText: "a", newText: "b" }] }),
      ]),
      result("1", "r", { usage: usage() }),
      message({
        role: "bashExecution",
        command: "ls",
        output: "o",
        exitCode: 1,
        truncated: true,
        fullOutputPath: "/o",
      }),
      { type: "custom_message", customType: "c", content: "c" },
      { type: "context_edit", targetId: "e4", replacement: { content: "x" } },
      {
        type: "compaction",
        summary: "s",
        firstKeptEntryId: "e3",
        tokensBefore: 5,
        systemMessage: prompt,
        usage: usage(),
      },
      { type: "branch_summary", summary: "s", fromId: "e1" },
      { type: "usage", kind: "k", provider: "p", model: "m", usage: usage() },
      { type: "custom", customType: "c", data: 1 },
      { type: "model_change", provider: "p", modelId: "m" },
      { type: "thinking_level_change", thinkingLevel: "off" },
      { type: "label", targetId: "e1", label: "l" },
      { type: "session_info", name: "n" },
    ]),
  ];
  const wrong = [undefined, null, -1, 1e308, "", "constructor", true, [], [null], {}, { toString: 1 }];
  const slots = (value) =>
    value && typeof value === "object" ? Object.keys(value).flatMap((key) => [[value, key], ...slots(value[key])]) : [];
  const path = fileWith("");
  const property = fc.property(
    fc.array(fc.tuple(fc.nat(), fc.constantFrom(...wrong)), { maxLength: 40, size: "max" }),
    (faults) => {
      const rows = JSON.parse(JSON.stringify(valid));
      const places = rows.flatMap(slots);
      for (const [at, value] of faults) places[at % places.length][0][places[at % places.length][1]] = value;
      const shown = show(fileWith(jsonLines(rows), path));
      expect(shown.bodies).toHaveLength(shown.rows.length);
      for (const { measures, spend, time } of new OpenSession(path).tree.nodes) {
        expect([time, spend?.usage.cost.total ?? 0, ...Object.values(measures).flat()].every(Number.isFinite)).toBe(
          true,
        );
      }
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 500 });
});
