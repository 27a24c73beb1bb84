import { buildSessionContext, convertToLlm, migrateSessionEntries } from "@earendil-works/pi-coding-agent";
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
  user,
} from "../../../../test/support/session-files.ts";
import { callsOn, messageOfPart } from "./context.ts";
import { outlineOf } from "./outline.ts";
import { readSession } from "./read-session.ts";
import { SessionTree } from "./tree.ts";

function open(path) {
  const tree = new SessionTree();
  readSession(path, (entry) => tree.add({ ...outlineOf(entry), body: entry }));
  return tree;
}

const ours = (parts) =>
  parts
    .map(({ entry, checkpoint, edit }) => messageOfPart({ entry: entry.body, checkpoint, edit: edit?.body ?? null }))
    .map(({ role, content }) => ({ role: role === "note" ? "user" : role, content }));

/** Pi drops failed replies one step later, as it builds the provider's request. */
const pis = (rows, leafId) =>
  convertToLlm(buildSessionContext(rows, leafId).messages)
    .filter(({ stopReason }) => stopReason !== "error" && stopReason !== "aborted")
    .map(({ role, content }) => ({
      role,
      content: typeof content === "string" ? [{ type: "text", text: content }] : content,
    }));

const system = (text) => ({ role: "system", content: text });

const MAKERS = [
  (text) => user(text),
  (text) => message({ role: "user", content: text }),
  (text) => reply(text),
  (text) => reply(text),
  (text, _, n) => reply(text, { stopReason: n % 2 ? "error" : "aborted" }),
  (text) => result("call", text),
  (text) => message(system(text)),
  (text, _, n) =>
    message({
      role: "bashExecution",
      command: text,
      output: n & 1 ? "out" : "",
      exitCode: n & 2,
      cancelled: n % 7 === 0,
      truncated: n % 3 > 0,
      fullOutputPath: n & 4 ? "/tmp/out" : undefined,
      fullOutputError: n & 8 ? "disk full" : undefined,
      excludeFromContext: n % 5 === 0,
    }),
  (text) => message({ role: "narrator", content: text }),
  (text) => ({ type: "custom_message", customType: "hint", content: text }),
  (text, _, n) => ({ type: "branch_summary", summary: n % 4 ? text : "", fromId: "e1" }),
  (text, id, n) => ({
    type: "compaction",
    summary: text,
    firstKeptEntryId: id,
    systemMessage: n % 2 ? system(text) : undefined,
  }),
  (_, id) => ({ type: "context_edit", targetId: id, replacement: null }),
  (text, id) => ({ type: "context_edit", targetId: id, replacement: { content: text } }),
  () => ({ type: "model_change", provider: "mock", modelId: "small" }),
];

const step = fc.record({
  maker: fc.nat(MAKERS.length - 1),
  back: fc.nat(60),
  target: fc.integer({ min: -1, max: 7 }),
  n: fc.nat(100),
});

const randomTree = fc.array(step, { maxLength: 70, size: "max" }).map((steps) =>
  chain(
    steps.map(({ maker, back, target, n }, index) => ({
      ...MAKERS[maker](`text ${index}`, `e${index + 1 - target}`, n),
      ...(back >= 1 && back <= 4 ? { parentId: index > back ? `e${index - back}` : null } : {}),
    })),
  ),
);

test("each call of a random tree holds what Pi would send, and says how much of it is unchanged", async () => {
  const path = fileWith("");
  const property = fc.property(randomTree, (rows) => {
    const tree = open(fileWith(jsonLines([header(), ...rows]), path));
    for (const leaf of tree.leaves()) {
      let previous = [];
      for (const { call, parts, unchanged, rebuilt } of callsOn(tree.pathTo(leaf.id))) {
        const sent = ours(parts);
        expect(sent).toEqual(pis(rows, call.parentId));
        expect(sent.slice(0, unchanged)).toEqual(previous.slice(0, unchanged));
        if (!rebuilt) expect(unchanged).toBe(previous.length);
        previous = sent;
      }
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 600 });
});

test("a format 1 compaction keeps what Pi's migration keeps", () => {
  const compaction = { type: "compaction", summary: "s", firstKeptEntryIndex: 3 };
  const rows = [header({ version: undefined }), user("a"), reply("b"), user("c"), compaction, reply("d")];
  const last = [...callsOn(open(fileWith(jsonLines(rows))).branchThrough())].at(-1);
  migrateSessionEntries(rows);
  expect(last.rebuilt).toBe("compaction");
  expect(ours(last.parts).slice(0, 2)).toEqual(pis(rows.slice(1), rows.at(-1).parentId));
});

test("a chain 100,000 deep is walked", () => {
  const tree = open(sessionFile(Array.from({ length: 100_000 }, (_, index) => (index % 2 ? reply("b") : user("a")))));
  const sizes = Array.from(callsOn(tree.branchThrough("e1")), ({ parts }) => parts.length);
  expect([sizes.length, sizes.at(-1)]).toEqual([50_000, 99_999]);
});

test("a branch is picked by any entry on it, the newest winning", () => {
  const tree = open(
    sessionFile([
      user("a"),
      reply("b"),
      user("c"),
      { ...user("d"), parentId: "e2" },
      { ...reply("e"), parentId: "e1" },
    ]),
  );
  const ids = (nodes) => nodes.map(({ id }) => id).join(" ");
  expect(ids(tree.leaves())).toBe("e3 e4 e5");
  expect(ids(tree.branchThrough())).toBe("e1 e5");
  expect(ids(tree.branchThrough("e2"))).toBe("e1 e2 e4");
  expect(ids(tree.branchThrough("e3"))).toBe("e1 e2 e3");
});
