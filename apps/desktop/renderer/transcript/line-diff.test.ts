import { expect, test } from "vitest";
import { lineDiff } from "./line-diff.ts";

test("only the lines that differ are marked, whatever the line ends", () => {
  expect(lineDiff("a\r\nb", "a\nb\nc\n")).toEqual([
    { change: "same", text: "a" },
    { change: "same", text: "b" },
    { change: "added", text: "c" },
  ]);
  expect(lineDiff("a", "")).toEqual([{ change: "removed", text: "a" }]);
});

test("a rewrite too large to compare loses no line", () => {
  const file = (prefix) => Array.from({ length: 5000 }, (_, line) => prefix + line).join("\n");
  const lines = lineDiff(file("old"), file("new"));
  expect(lines.filter((line) => line.change === "removed")).toHaveLength(5000);
  expect(lines.filter((line) => line.change === "added")).toHaveLength(5000);
});
