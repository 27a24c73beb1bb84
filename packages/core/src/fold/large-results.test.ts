import { expect, it } from "vitest";
import { historyOf } from "../../../../test/support/work.ts";
import { Branch } from "../history/branch.ts";
import { countOnPage } from "../recall/pages.ts";
import { textOfSections } from "./fold.ts";
import { largeResults } from "./large-results.ts";

const LOG = Array.from({ length: 2000 }, (_, line) => (line === 900 ? "TypeError: total is NaN" : `ok ${line}`)).join(
  "\n",
);
const step = (name, values, result) => ({ text: "", calls: [{ name, arguments: values, result }] });
const run = (command, result = LOG) => step("bash", { command }, result);

function excerpts(moves, tokens = 900) {
  const branch = Branch.of(historyOf(moves));
  const rules = { maxInlineToolResultChars: 12_000, excerptChars: 1500 };
  return textOfSections(largeResults(branch, { end: branch.length, chosen: [], rules }, tokens, countOnPage));
}

it("shows the size, the head, the tail and the errors, and names the tool", () => {
  const text = excerpts([run("npm test")], 2000);
  expect(text).toContain(`#2 Excerpt of bash npm test (${LOG.length} characters; context_artifact_search`);
  expect(text).toMatch(/ok 0\n[\s\S]*ok 1999\n[\s\S]*TypeError: total is NaN/);
});

it.each([0, 150, 400, 900])("stays within %i tokens, which go to the newest", (tokens) => {
  const text = excerpts([run("npm test"), run("npm run lint")], tokens);
  expect(countOnPage(text)).toBeLessThanOrEqual(tokens);
  expect(text.includes("npm run lint")).toBe(tokens >= 400);
});

it("leaves out file text, and output that is old or has been superseded", () => {
  expect(excerpts([step("read", { path: "log.txt" }, LOG)])).toBe("");
  expect(excerpts([run("npm test"), run("npm test", "All pass.")])).toBe("");
  expect(excerpts([run("npm test"), ...Array.from({ length: 10 }, () => run("ls", "src"))])).toBe("");
});
