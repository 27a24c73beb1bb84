import { expect, test } from "vitest";
import { snippetPieces } from "./snippet.ts";

const drawn = (snippet, matches) =>
  snippetPieces(snippet, matches)
    .map(({ text, matched }) => (matched ? `[${text}]` : text))
    .join("");

test("overlapping matches repeat no text", () => {
  expect(
    drawn("cart total due", [
      [0, 4],
      [2, 6],
      [11, 14],
    ]),
  ).toBe("[cart][ t]otal [due]");
});

test("a long lead is cut on a whole character", () => {
  expect(drawn(`${"😀".repeat(100)}x`, [[200, 201]])).toBe(`…${"😀".repeat(70)}[x]`);
});
