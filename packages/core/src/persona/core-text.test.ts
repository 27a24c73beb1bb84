import { expect, test } from "vitest";
import { parseCore } from "./core-text.ts";

test.each([
  "---\nname: mate\nversion: 1.10\ndimensions: ritual, work_habit\n---\nBe kind.\nBe brief.",
  '\uFEFF---\r\nname: "mate"\r\nversion: \'1.10\' # raised\r\ndimensions: ["ritual", work_habit]\r\n--- \r\n\r\nBe kind.\r\nBe brief.\r\n',
  "\n---\n# mine\nname: mate\n\ndimensions:\n- ritual\n  - work_habit\nversion: 1.10\n---\nBe kind.\nBe brief.",
])("a core reads the same however it was saved: %j", (file) => {
  expect(parseCore(file)).toEqual({
    id: "mate@1.10",
    dimensions: ["ritual", "work_habit"],
    text: "Be kind.\nBe brief.",
  });
});

test("without a version, each change to the text is a new one", () => {
  expect(parseCore("Be kind.").id).toBe(parseCore("Be kind.\r\n").id);
  expect(parseCore("Be kind.").id).not.toBe(parseCore("Be brief.").id);
  expect(parseCore("Be kind.").dimensions).toHaveLength(6);
});

test("an empty list of dimensions allows no growth", () => {
  expect(parseCore("---\ndimensions: []\n---\nBe kind.").dimensions).toEqual([]);
});

test.each([
  ["---\nversion: 1\n---\n", "it has no text"],
  ["---\nversion: 1\nBe kind.", "no closing ---"],
  ["---\nverison: 1\n---\nBe kind.", '"verison"'],
  ["---\ndimensions: rituals\n---\nBe kind.", '"rituals" is no dimension'],
  ["x".repeat(16_001), "the most is 16000"],
])("a faulty core is refused with its cause (%#)", (file, cause) => expect(() => parseCore(file)).toThrow(cause));
