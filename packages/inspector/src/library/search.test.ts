import * as fc from "fast-check";
import { expect, test } from "vitest";
import { scratchLibrary } from "../../../../test/support/library.ts";
import { message, reply, result, sessionFile, toolCall, user } from "../../../../test/support/session-files.ts";

/** One session is searched in memory, and several through FTS5. */
function libraryOf(rows, sessions = 2) {
  const library = scratchLibrary();
  sessionFile(rows, library.pathOf("a"));
  if (sessions > 1) sessionFile([user("zzz")], library.pathOf("b"));
  return library;
}

const marked = ({ snippet, matches }) => matches.map(([start, end]) => snippet.slice(start, end));

test.each([
  ["see src/cart/totals.ts:42", "cart/totals.ts", "cart/totals.ts"],
  ["open C:\\tmp\\notes.md", "C:\\tmp\\notes.md", "C:\\tmp\\notes.md"],
  ["call buildSessionContext()", "buildsession", "buildSession"],
  ["call buildSessionContext()", "SessionContext", "SessionContext"],
  ["call parseHTTPHeader()", "Header", "Header"],
  ["ship it 🚀 today", "🚀", "🚀"],
  ["use a?.b ?? c", "??", "??"],
  ["call buildSession()", "build session", "buildSession"],
  ["set max_line_bytes", "maxLineBytes", "max_line_bytes"],
  ["it rounded down", "rounding", "rounded"],
  ["set MAX_LINE_BYTES", "line_bytes", "LINE_BYTES"],
  ["请修复购物车的总价", "购物车", "购物车"],
  ["カートの合計を直すTypeScript版", "合計", "合計"],
  ["カートの合計を直すTypeScript版", "typescript", "TypeScript"],
  ["장바구니를 고쳐".normalize("NFD"), "장바구니", "장바구니"],
  ["แก้ไขตะกร้าสินค้า", "ตะกร้า", "ตะกร้า"],
  ["कुल राशि ठीक करें", "राशि", "राशि"],
  ["Исправь КОРЗИНУ", "корзину", "КОРЗИНУ"],
  ["le Café est prêt", "cafe", "Café"],
  ["shipped🦀today", "today", "today"],
  ["\x1b[31merror\x1b[0m TS2322", "error TS2322", "error TS2322"],
  ['this AND "that" NOT near(x)*', 'AND "that" NOT near(', 'AND "that" NOT near'],
  [`${"filler ".repeat(5000)}needle ${"filler ".repeat(5000)}`, "needle", "needle"],
])("finds and marks a match (%#)", async (text, query, match) => {
  for (const sessions of [1, 2]) {
    const hits = await libraryOf([user("other"), user(text)], sessions).search(query);
    expect(hits.map(marked)).toEqual([[match]]);
  }
});

test("covers all that can be read, and neither signatures nor images", async () => {
  const { search } = libraryOf([
    user([{ type: "image", data: "pixels", mimeType: "image/png" }]),
    reply([
      { type: "thinking", thinking: "pondering", thinkingSignature: "sealed" },
      toolCall("t", "edit", { edits: [{ oldText: "one\nargument" }] }),
    ]),
    result("t", "output"),
    message({ role: "bashExecution", command: "ls", output: "unsent", excludeFromContext: true }),
    { type: "compaction", summary: "digest" },
    { type: "novel", note: { deep: "unfamiliar" }, picture: { type: "image", data: "pixels" } },
  ]);
  const roles = {};
  for (const word of ["pondering", "argument", "output", "unsent", "digest", "unfamiliar", "sealed", "pixels"]) {
    roles[word] = (await search(word)).map(({ role }) => role).join();
  }
  expect(roles).toEqual({
    pondering: "assistant",
    argument: "assistant",
    output: "toolResult",
    unsent: "bashExecution",
    digest: "compaction",
    unfamiliar: "unknown",
    sealed: "",
    pixels: "",
  });
});

test("puts the phrase before its scattered words, and the newest first", async () => {
  const { search } = libraryOf(["red fox one", "red fox two", "fox is red", "red only"].map((text) => user(text)));
  expect((await search("red fox")).map(({ snippet }) => snippet)).toEqual(["red fox two", "red fox one", "fox is red"]);
  expect(await search("red fox", 1)).toMatchObject([{ snippet: "red fox two" }]);
});

test.each([1, 2])("answers a question that no entry has all the words of (%i)", async (sessions) => {
  const { search } = libraryOf(
    ["what a day", "We deployed staging on port 7431.", "lunch"].map((text) => user(text)),
    sessions,
  );
  const hits = await search("Which ports did we pick when deploying?");
  expect(hits.map(marked)).toEqual([["deployed", "port"]]);
});

test("finds a part of a name within one session", async () => {
  const { search } = libraryOf([user("call buildSessionContext()")], 1);
  expect((await search("context")).map(marked)).toEqual([["Context"]]);
});

test.each([1, 2])("any text is a valid query (%i)", async (sessions) => {
  const { search } = libraryOf([user("plain words")], sessions);
  const syntax = fc.constantFrom(..."\"'*^:(){}-+\\\0\u0301 ", "OR", "NEAR", "plain", "\ud800");
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: syntax }));
  await fc.assert(
    fc.asyncProperty(text, async (query) => (await search(query)).length <= 1),
    { seed: 2, numRuns: 300, examples: [[""], ["plain ".repeat(50_000)]] },
  );
});
