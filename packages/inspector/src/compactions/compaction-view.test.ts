import { Catalogue } from "@plimsoll/pi/catalogue/catalogue";
import { expect, it } from "vitest";
import { reply, result, sessionFile, toolCall, usage, user } from "../../../../test/support/session-files.ts";
import { contextView } from "../session/context-view.ts";
import { OpenSession } from "../session/open-session.ts";
import { SessionAnalysis } from "../session/session-analysis.ts";
import { compactionRows } from "./compaction-site.ts";
import { compactionView } from "./compaction-view.ts";

const CART = Array.from({ length: 100 }, (_, n) => `export const price${n} = cents(${n});`).join("\n");
const readCart = (tokens) => [
  reply([toolCall("c", "read", { path: "src/cart.ts" })], { usage: usage(tokens) }),
  result("c", CART),
];
const compaction = (summary, firstKeptEntryId, fields = {}) => ({
  type: "compaction",
  summary,
  firstKeptEntryId,
  ...fields,
});
/** Entries e1 to e6, and calls 1 to 3. */
const OPENING = [
  user("Never round with parseFloat, whatever happens."),
  ...readCart(1000),
  reply("I have read it.", { usage: usage(2200) }),
  user("Now add the discount."),
  reply("Added.", { usage: usage(2230) }),
];
const open = (rows) => new SessionAnalysis(new OpenSession(sessionFile(rows)), new Catalogue(new Map()));

it("agrees with the calls on either side, and says what was lost, invented and fetched again", () => {
  const analysis = open([
    ...OPENING,
    compaction("Uses `cents()` and `TAX_RATE`.", "e5", { usage: usage(2000, 0.25) }),
    ...readCart(1050),
    reply("Done.", { usage: usage(2250) }),
  ]);
  const view = compactionView(analysis, "e7");
  const { tokens } = contextView(analysis, 5).items.find(({ entryId }) => entryId === "e9");
  expect(view).toMatchObject({
    author: "Pi",
    before: { tokens: 2230, basis: "reported", call: 3 },
    after: { tokens: 1050, basis: "reported", call: 4 },
    cost: { summary: 0.25 },
    unsourced: ["TAX_RATE"],
    refetched: [{ subject: "src/cart.ts", tokens, fetches: [{ entryId: "e9", call: 4, tokens }] }],
  });
  const sizes = (items) => items.map((item) => [item.entryId, item.tokens]);
  expect(sizes(view.replaced)).toEqual(sizes(contextView(analysis, 4).leftOut));
  expect(view.headline).toBe(
    `This compaction lost 1 file, 1 exact value and the wording of your only message; the model fetched about ${tokens.toLocaleString("en-US")} tokens again. Its summary quotes 1 value with no source.`,
  );
});

it("estimates sizes where no call was made, and does not take an earlier summary for a source", () => {
  const analysis = open([...OPENING, compaction("`TAX_RATE`", "e5"), compaction("Still `TAX_RATE`", "gone")]);
  expect(compactionRows(analysis.session.tree.branchThrough()).map(({ nextCall }) => nextCall)).toEqual([null, null]);
  const { after, before } = compactionView(analysis, "e7");
  expect(after).toMatchObject({ basis: "estimated", call: null });
  expect(after.tokens).toBeLessThan(before.tokens - 1000);
  const second = compactionView(analysis, "e8");
  expect(second.replaced.map(({ entryId }) => entryId)).toEqual(["e7", "e5", "e6"]);
  expect(second.unsourced).toEqual(["TAX_RATE"]);
});

it("reads DS4's graph, and reports a record that is damaged", () => {
  const node = {
    id: "a",
    kind: "segment",
    content: "Part",
    childSummaryIds: [],
    graphLevel: 0,
    sourceEntryIds: ["e1"],
  };
  const ds4ContextEngine = {
    schemaVersion: 2,
    summaryId: "root",
    summaryKind: "aggregate",
    childSummaryIds: ["a"],
    sourceEntryIds: ["e1"],
    embeddedNodes: [node],
  };
  const analysis = open([
    ...OPENING,
    compaction("All", "e5", { details: { ds4ContextEngine } }),
    compaction("Later", "e6", { details: { ds4ContextEngine: { schemaVersion: 9 } }, fromHook: true }),
  ]);
  expect(compactionView(analysis, "e7")).toMatchObject({ author: "DS4", nodes: [{ text: "All" }, { text: "Part" }] });
  expect(compactionView(analysis, "e8")).toMatchObject({
    author: "an extension",
    notices: [expect.stringContaining("cannot be read")],
  });
});

it("cuts a long summary between its blocks, and never inside a fence", () => {
  const block = `## Part\n\`\`\`\n${"line\n\n".repeat(1000)}\`\`\`\n\n`;
  expect(compactionView(open([...OPENING, compaction(block.repeat(3), "e5")]), "e7").passages).toEqual([
    block,
    block,
    block,
  ]);
});

it("refuses an entry that is no compaction", () => {
  expect(() => compactionView(open(OPENING), "e1")).toThrow("There is no compaction e1 on this branch.");
});
