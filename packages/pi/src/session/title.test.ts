import { expect, test } from "vitest";
import { openingAfter } from "./title.ts";

const KEY = ["glpat", "aB3dE5gH7jK9mN1pQ2sT"].join("-");
const opening = (text: string) =>
  openingAfter("", { role: "user", id: "", time: 0, content: [{ type: "text", text }] });

test("a title masks a secret, also one that it would cut", () => {
  expect(opening(`Use ${KEY}\nand DB_PASSWORD=hunter22 here`)).toBe(
    "Use •••••••••••• and DB_PASSWORD=•••••••••••• here",
  );
  expect(opening(`${"word ".repeat(25)}${KEY} and more`)).not.toContain("glpat");
});
