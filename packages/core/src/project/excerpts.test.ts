import { expect, test } from "vitest";
import { excerptFor, markOf } from "./excerpts.ts";
import type { Match } from "./matches.ts";

const LINES = Array.from({ length: 300 }, (_, index) => `row ${index + 1}`);
const declared = (start: number, end: number) => ({
  name: "a",
  owner: "",
  start,
  line: start,
  end,
  mark: markOf(`row ${start}`),
});
const [SHORT, LONG] = [declared(10, 20), declared(100, 250)];

const excerpt = (match: Match, lines = LINES, declarations = [SHORT, LONG], request = "") =>
  excerptFor(match, { lines, declarations }, request, { snippetLines: 80, snippetOverlapLines: 12 });

test("a declaration is found again after it has moved, and not after it has gone", () => {
  const match: Match = { kind: "declaration", path: "a", declaration: SHORT };
  expect(excerpt(match, ["new", "new", ...LINES])).toMatchObject({ start: 12, end: 22 });
  expect(excerpt(match, LINES.slice(50))).toBeUndefined();
});

test("a long declaration is cut, and says where it ends", () => {
  expect(excerpt({ kind: "declaration", path: "a", declaration: LONG })).toMatchObject({ end: 179, goesOnTo: 250 });
});

test("a line gives its declaration if that is short, and else the lines around it", () => {
  expect(excerpt({ kind: "line", path: "a", line: 15 })).toMatchObject({ start: 10, end: 20 });
  expect(excerpt({ kind: "line", path: "a", line: 200 })).toMatchObject({ start: 180, end: 220 });
  expect(excerpt({ kind: "line", path: "a", line: 301 })).toBeUndefined();
});

test("a long file gives its outline or, without declarations, the window with the request's words", () => {
  expect(excerpt({ kind: "file", path: "a" })).toEqual({ kind: "outline", declarations: [SHORT, LONG], of: 2 });
  const many = [...LINES.slice(0, 90).map((_, index) => declared(index + 1, index + 1)), LONG];
  expect(excerpt({ kind: "file", path: "a" }, LINES, many)).toMatchObject({
    declarations: [...many.slice(0, 79), LONG],
    of: 91,
  });
  const prose = LINES.with(169, "Refunds take a week.");
  expect(excerpt({ kind: "file", path: "a" }, prose, [], "How long does a refund take?")).toMatchObject({ start: 137 });
});
