import { describe, expect, it } from "vitest";
import { survivalOf } from "./survival.ts";

let count = 0;
const message = (role, text, fields = {}) => ({
  id: `m${++count}`,
  time: 0,
  role,
  content: [{ type: "text", text }],
  ...fields,
});
const user = (text) => message("user", text);
const said = (text) => message("assistant", text, { outcome: "complete", usage: {} });
const earlierSummary = (text) => message("note", text, { source: "compaction" });
const exchange = (name, values, output, isError = false) => [
  { ...said(""), content: [{ type: "toolCall", id: "call", name, arguments: values }] },
  message("toolResult", output, { toolCallId: "call", toolName: name, isError }),
];
const code = (name, from = 0, to = 20) =>
  Array.from({ length: to - from }, (_, n) => `export const ${name}${100 + from + n} = total();`).join("\n");
const read = (path, text = code(path.replace(/\W/g, ""))) => exchange("read", { path }, text);
const judged = (replaced, summary, rest = {}) =>
  survivalOf({
    replaced: replaced.flat(),
    summary,
    earlier: [],
    tail: [],
    folds: { before: [], after: [] },
    cwd: "/shop",
    ...rest,
  });
const fates = (items, name) => Object.fromEntries(items.map((item) => [item[name], item.fate]));

describe("the user's messages", () => {
  it("are kept word for word, restated, or lost", () => {
    const texts = ["Keep all prices\nin integer cents.", "i only want e2e tests here", "Never push to main."];
    const { messages } = judged(texts.map(user), "- Keep all prices in integer cents.\n- E2E tests only");
    expect(messages).toMatchObject([{ fate: "kept" }, { fate: "partly", echo: "- E2E tests only" }, { fate: "lost" }]);
  });

  it("are not restated by a line that only names the same file, or a word that stands by chance", () => {
    const replaced = [user("Never touch packages/cart/src/total.ts"), user("revert")];
    const { messages } = judged(replaced, "Read `packages/cart/src/total.ts`, then revert the lock file.");
    expect(messages.map(({ fate }) => fate)).toEqual(["lost", "lost"]);
  });

  it("are slight if they only assent", () => {
    const { messages } = judged(["ok, looks good, continue", "no, do not continue", "use tabs"].map(user), "");
    expect(messages.map(({ slight }) => slight)).toEqual([true, false, false]);
  });

  it("are lost by the compaction that drops them, and by no later one", () => {
    const earlier = [user("Keep all prices in integer cents."), user("Never push to the main branch.")];
    const { messages } = judged([earlierSummary("Keep all prices in integer cents.")], "Done.", { earlier });
    expect(messages).toMatchObject([{ entryId: earlier[0].id, inherited: true, fate: "lost" }]);
  });

  it("survive in a fold, whole or by their opening", () => {
    const long = `Here is the log that I promised you. ${"It goes on for a long while. ".repeat(20)}`;
    const folds = { before: [], after: [said(`Never push to the main branch.\n${long.slice(0, 100)}`)] };
    expect(judged([user("Never push to the main branch."), user(long)], "", { folds }).messages).toMatchObject([
      { fate: "kept", by: "fold" },
      { fate: "partly", by: "fold" },
    ]);
  });
});

describe("files", () => {
  it("keep their text, only their name, or nothing", () => {
    const replaced = [read("a.ts"), read("/shop/src/b.ts"), exchange("bash", { command: "cat src/c.ts" }, code("c"))];
    const { files } = judged(replaced, "Changed b.ts.", { tail: read("a.ts") });
    expect(fates(files, "path")).toEqual({ "a.ts": "kept", "src/b.ts": "partly", "src/c.ts": "lost" });
  });

  it("are not named by a name that another shares", () => {
    const { files } = judged(
      [read("a/index.ts"), read("b/index.ts"), read("my notes.md")],
      "index.ts, ./b/index.ts, my notes.md",
    );
    expect(fates(files, "path")).toEqual({ "a/index.ts": "lost", "b/index.ts": "partly", "my notes.md": "partly" });
  });
});

describe("errors", () => {
  it("are the same however long the test took", () => {
    const runs = ["1.5ms", "3ms"].map((time) => exchange("bash", { command: "npm test" }, `✖ adds up (${time})`, true));
    expect(judged(runs, "").errors.map(({ text }) => text)).toEqual(["✖ adds up"]);
  });

  it("are told by their telling line, once, and are resolved by a later success of the same attempt", () => {
    const failure = exchange("bash", { command: "npm test" }, "> test\nTypeError: cart is undefined\nexit 1", true);
    const replaced = [
      failure,
      failure,
      exchange("bash", { command: "npm test 2>&1 | tail" }, "ok"),
      exchange("edit", { path: "a.ts" }, "Could not find the text", true),
      read("a.ts"),
      exchange("bash", { command: "grep x a.ts" }, "(no output)\n\nCommand exited with code 1", true),
      exchange("bash", { command: "sleep 9" }, "Command aborted", true),
    ];
    expect(judged(replaced, "Saw TypeError: cart is undefined").errors).toMatchObject([
      { text: "TypeError: cart is undefined", resolved: true, fate: "kept" },
      { text: "Could not find the text", resolved: false, fate: "lost" },
    ]);
  });
});

describe("exact values", () => {
  it("are those that someone chose, and must survive exactly", () => {
    const replaced = [
      earlierSummary("Call `reset()` first."),
      user("Set MAX_ITEMS, stay on 2.4.1, wait 250ms and see `a.ts`"),
      said("Commit 3f9a1c2 adds `someHelper`. Run `npm run lint`."),
      said("`someHelper` is done. Run `npm run lint`."),
      read("a.ts", "const url = 'https://example.com/only/in/output';"),
    ];
    expect(fates(judged(replaced, "reset; MAX_ITEMS; 2.4.10; 1250ms; 3f9a1c2").values, "value")).toEqual({
      reset: "kept",
      MAX_ITEMS: "kept",
      "2.4.1": "lost",
      "250ms": "lost",
      "3f9a1c2": "kept",
      "npm run lint": "lost",
    });
  });
});

describe("fetching again", () => {
  const survival = judged(
    [read("a.ts", code("a")), read("b.ts"), exchange("bash", { command: "npm test" }, code("t"))],
    "",
    { tail: read("b.ts") },
  );
  const refetches = (...later) => survival.refetchesIn(later.flat()).map(({ path, share }) => [path, share]);

  it("counts the lost lines of a result, once", () => {
    expect(refetches(read("a.ts", code("a", 10, 30)), read("a.ts", code("a", 10, 20)))).toEqual([["a.ts", 0.5]]);
  });

  it("follows a file that was moved, and a recall", () => {
    const recall = exchange("context_recall", { handle: "#6" }, code("t"));
    expect(refetches(read("lib/a.ts", code("a")), recall)).toEqual([
      ["lib/a.ts", 1],
      [null, 1],
    ]);
  });

  it("leaves out what was kept, what is new, and a check that is run again", () => {
    expect(refetches(read("b.ts"), read("new.ts"), exchange("bash", { command: "npm test" }, code("t")))).toEqual([]);
  });
});
