import * as fc from "fast-check";
import { expect, it } from "vitest";
import { historyOf } from "../../../../test/support/work.ts";
import { pointsOf, pointsWithin, textOfPoints } from "./points.ts";
import { quotedValues, sourceCheck } from "./quoted-values.ts";
import { readPoints } from "./read-points.ts";
import { withoutInventions } from "./repair.ts";

const call = { name: "bash", arguments: { command: 'grep "a b" C:\\tmp' }, result: "line one\nline two" };
const isInSource = sourceCheck(historyOf([{ user: "Use port 8080." }, { text: "", calls: [call] }]));

it("finds a value as it was written or as JSON escapes it, and nothing in a fenced block", () => {
  const summary = 'A 5" disk, `8080`, "8081", ``grep "a b" C:\\tmp`` and `one\\nline`.\n```\n`skipped`\n```';
  expect(quotedValues(summary, isInSource).map(({ value, inSource }) => [value, inSource])).toEqual([
    ["8080", true],
    ["8081", false],
    ['grep "a b" C:\\tmp', true],
    ["one\\nline", true],
  ]);
});

it("does not take an earlier summary for a source", () => {
  const content = [{ type: "text" as const, text: "`ghost`" }];
  expect(sourceCheck([{ role: "note", source: "compaction", id: "c", time: 0, content }])("ghost")).toBe(false);
});

it.each([
  "## Objective\n- Ship it.\n## Next Actions\n- Test.",
  "Here is the summary.\r\n\r\n# Goal\r\nShip it.\r\n### Details\r\n## Next Steps\r\n1. Test.\r\n## Blocked\r\n- (none)",
  "<think>## Objective\n- Hmm.</think>**Objective:** Ship it.\n**11. Next actions**\n* [ ] Test.",
  "```markdown\n## Objective\n- Ship it.\n## Files Read\n- a.ts\n## Next Actions\n- Test.\n```",
  "Here it is:\n\n```markdown\n## Objective\n- Ship it.\n## Next Actions\n- Test.\n```\n\nAnything else?",
  "## Objective\n- Ship it.\n## Next Actions\n- Test.\n\n---\n\nLet me know if you want more detail!",
  "- **Objective:** Ship it.\n- **Next Actions**\n  - Test.",
  "## Goal\n- A draft.\n</think>\n## Objective\n- Ship it.\n## Next Actions\n- Test.",
  "<thinking>\n## Goal\n- A draft.\n</thinking>\n## Objective\n- Ship it.\n## Next Actions\n- Test.",
  "## Objective (Ziel)\n- Ship\n  it.\n## Open Questions\n- None identified.\n## Next action\n- Test.",
])("reads the same points from %j", (written) => {
  expect(textOfPoints(readPoints(written))).toBe("## Objective\n- Ship it.\n## Next Actions\n- Test.");
});

it("leaves the spacing in a value as it is", () => {
  expect(readPoints("## Errors\n-   `a  =\tb`")).toEqual([{ heading: "Errors / Risks", text: "`a  =\tb`" }]);
});

it("checks the lines of a model's code block like any quoted value", () => {
  const { points, unquoted } = withoutInventions(readPoints("## Errors\n```\nline two\nline nine\n```"), isInSource);
  expect([points.map(({ text }) => text), unquoted]).toEqual([["`line two`", "line nine (unverified)"], 1]);
});

it("leaves no unsupported value quoted, and no point that reads back differently, whatever a model writes", async () => {
  const pieces = [
    "`",
    "``",
    "```",
    '"',
    "“",
    "”",
    "\n",
    "\r",
    " ",
    "- ",
    "## ",
    "8080",
    "ghost",
    "\n## Objective\n",
    "~~~",
  ];
  const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" }), (written) => {
    const { points } = withoutInventions(readPoints(`## Objective\n${written.join("")}`), isInSource);
    const text = textOfPoints(points);
    expect(quotedValues(text, isInSource).filter(({ inSource }) => !inSource)).toEqual([]);
    expect(pointsOf(text)).toMatchObject(points);
  });
  await fc.assert(property, { seed: 5, numRuns: 1000 });
});

it("trims each section from its end, so that a long one crowds out no other", () => {
  const points = readPoints("## Completed Work\n- a1\n- a2\n- a3\n## Next Actions\n- b1\n- b2");
  expect(pointsWithin(points, 3, () => 1).map(({ text }) => text)).toEqual(["a1", "a2", "b1"]);
});

it.each([
  [
    "## Decisions\n- Storage:\n  - SQLite\n  - no ORM\n- Tabs",
    "## Durable Decisions\n- Storage: SQLite; no ORM\n- Tabs",
  ],
  ["## Next Steps\n1. Errors: log them\n2. Test", "## Next Actions\n- Errors: log them\n- Test"],
  ["## Goal\n- Strip `<think>` and `<summary>`\n- Ship", "## Objective\n- Strip `<think>` and `<summary>`\n- Ship"],
  ["## Constraints\n- Tabs\n## Ideas\n- Drop it", "## User Constraints\n- Tabs\n## Current State\n- Ideas: Drop it"],
  ["## Files Read\n- a.ts\n## Notes\n- It is slow", "## Current State\n- Notes: It is slow"],
  [
    "## 目标\n- 发布\n## 约束\n- 无依赖\n## 下一步\n- 测试",
    "## Current State\n- 目标: 发布\n- 约束: 无依赖\n- 下一步: 测试",
  ],
  ["Sure!\n## Plan\n- I will edit it now.", ""],
])("keeps the sense of %j", (written, read) => {
  expect(textOfPoints(readPoints(written))).toBe(read);
});

it("checks the quotation marks of other languages, and takes no part of a number for the number", () => {
  const { points } = withoutInventions(
    readPoints("## Goal\n« ghost », „spook“, 「幽霊」, `port 80`, `080`, «8080»"),
    isInSource,
  );
  expect(points[0]?.text.replaceAll(" (unverified)", "?")).toBe("ghost?, spook?, 幽霊?, port 80?, 080?, «8080»");
});

it("finds every value of a long history", () => {
  const names = Array.from({ length: 20_000 }, (_, n) => `name_${n}_é`);
  const isThere = sourceCheck(historyOf(names.map((user) => ({ user }))));
  expect([...names, "é", "name_20000_é"].filter((name) => !isThere(name))).toEqual(["name_20000_é"]);
});
