import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { excerptOf } from "./excerpt.ts";
import { passagesOf } from "./passages.ts";
import { parseQuery, parseRequest } from "./query.ts";
import { TextIndex } from "./text-index.ts";

function indexOf(texts: string[], neighbours = false) {
  const index = new TextIndex<string>({ neighbours });
  for (const text of texts) index.add(text, text);
  return index;
}

const found = (index: TextIndex<string>, query: string, options = {}) =>
  index.search(parseQuery(query), { limit: 10, ...options }).map(({ item }) => item);

describe("matching", () => {
  it.each([
    ["the totals were rounded", "rounding total"],
    ["parseHTTPHeader()", "http header"],
    ["MAX_LINE_BYTES", "maxLineBytes"],
    ["le Café".normalize("NFD"), "CAFE"],
    ["ｆｕｌｌ width", "full"],
    ["Исправь КОРЗИНУ", "корзину"],
    ["请修复购物车的总价", "总价怎么算"],
    ["カートを直すTypeScript版", "typescript"],
    ["\x1b[31merror\x1b[0m", "error"],
    ["to be or not to be", "not to be"],
    ["constructor __proto__", "__proto__"],
  ])("finds %j by %j", (text, query) => expect(found(indexOf(["other", text]), query)).toEqual([text]));

  it("completes an unfinished last word only if asked to", () => {
    const index = indexOf(["kubernetes"]);
    expect([found(index, "kuber"), found(index, "kuber", { completes: true })]).toEqual([[], ["kubernetes"]]);
  });

  it("takes any text as a query or a document, and loses none of it between passages", async () => {
    const text = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.string({ unit: fc.constantFrom(...'`"\\/([*?a.B_\n', "\ud800") }),
    );
    const holds = fc.property(text, text, (short, query) => {
      const long = short.repeat(400);
      expect(
        passagesOf(long)
          .map((range) => long.slice(...range))
          .join(""),
      ).toBe(long);
      expect(found(indexOf([long]), query).length).toBeLessThan(2);
    });
    await fc.assert(holds, { seed: 1, numRuns: 150 });
  });
});

describe("ranking", () => {
  it.each([
    ["why does cartTotal fail", "const cartTotal = 1", "why does the cart total fail? cart total fail"],
    ["open src/cart.ts now", "C:\\shop\\src\\cart.ts", "open cart src ts now, open cart"],
    ["type error TS2322", "a.ts: TS2322", "type error, type error TS 2322"],
    ["run with --dry-run", "accepts --dry-run", "a dry run, run dry"],
    ['it said "out of stock" twice', "is out of stock", "said stock is out, twice"],
  ])("puts an exact match for %j first", (query, exact, loose) => {
    expect(found(indexOf([exact, loose]), query)).toEqual([exact, loose]);
  });

  it("credits a turn with the words of the turns around it", () => {
    const texts = ["Which port for staging?", "Use port 7431.", ...Array(12).fill("chat"), "Use port 8080."];
    expect(found(indexOf(texts, true), "staging port").slice(1)).toEqual(["Use port 7431.", "Use port 8080."]);
  });

  it("gives no credit to a document that takes none", () => {
    const index = new TextIndex<string>({ neighbours: (item) => item === "talk" });
    for (const [item, text] of [
      ["tool", "port"],
      ["talk", "staging"],
      ["talk", "port"],
    ] as const)
      index.add(item, text);
    const hits = index.search(parseQuery("staging port"), { limit: 5 });
    expect(hits.filter(({ signals }) => signals.neighbours === 0).map(({ item }) => item)).toEqual(["tool"]);
  });

  it("leaves out what matches only a common word", () => {
    const index = indexOf(["zebra file", ...Array.from({ length: 50 }, (_, n) => `file ${n}`)]);
    expect(found(index, "file zebra")).toEqual(["zebra file"]);
  });

  it("filters before the limit, breaks ties by the later document, and forgets what was removed", () => {
    const index = indexOf(Array.from({ length: 100 }, (_, n) => `same ${n}`));
    const early = { limit: 2, accepts: (text: string) => text.length === 6 };
    expect(found(index, "same", early)).toEqual(["same 9", "same 8"]);
    index.remove(9);
    expect(found(index, "same", early)).toEqual(["same 8", "same 7"]);
  });

  it("gives the same first hits at any limit", async () => {
    const text = fc
      .array(fc.constantFrom("red", "fox", "redFox", "den", "x"), { minLength: 1, maxLength: 5 })
      .map((words) => words.join(" "));
    const holds = fc.property(fc.array(text, { minLength: 30, maxLength: 60 }), text, (texts, query) => {
      const documents = (limit: number) =>
        indexOf(texts, true)
          .search(parseQuery(query), { limit })
          .map(({ document }) => document);
      expect(documents(3)).toEqual(documents(100).slice(0, 3));
    });
    await fc.assert(holds, { seed: 2, numRuns: 100 });
  });

  it("gives a long text once, at the passage that matches", () => {
    const text = `${"a needle\n".repeat(2000)}the golden needle\n${"hay\n".repeat(2000)}`;
    const query = parseQuery("needle golden");
    const hits = indexOf([text]).search(query, { limit: 5 });
    expect(hits.map((hit) => text.slice(...excerptOf(text, hit, query, 40)))).toEqual([
      expect.stringContaining("the golden needle\nhay"),
    ]);
    expect(hits[0]?.signals).toMatchObject({ words: ["golden", "needle"], coverage: 1, similarity: null });
  });
});

describe("a second ranking", () => {
  const texts = ["uses cartTotal", "the basket's sum", "cart total wrong", "cartTotal cartTotal"];
  const index = indexOf(texts);
  const likeness = (text: string) => ({ similarity: [0.2, 0.9, 0.6, 0.1][texts.indexOf(text)] ?? 0, offset: 0 });

  it("adds what shares no word, and leaves exact matches where they were", () => {
    expect(found(index, "cartTotal", { likeness })).toEqual([...found(index, "cartTotal"), "the basket's sum"]);
  });

  it("is filtered too", () => {
    expect(found(index, "price", { likeness, limit: 1, accepts: (text: string) => text.includes("cart") })).toEqual([
      "cart total wrong",
    ]);
  });
});

it.each(["continue", "OK, go ahead!", "yes please", "try again", "", "👍", "y"])("takes %j for filler", (text) => {
  expect(parseRequest(text).isFiller).toBe(true);
});
