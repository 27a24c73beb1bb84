import { expect, test } from "vitest";
import { matchesOf } from "./matches.ts";
import { mentionsIn } from "./mentions.ts";
import type { ProjectSource } from "./source.ts";

const FILES: Record<string, string[]> = {
  "src/cart.ts": ["cartTotal", "Cart", "Cart.total", "run", "parseLine"],
  "src/cart.test.ts": ["cartTotal"],
  "src/tax/index.ts": ["tax_rate", "Tax.total", "parseLine"],
  "src/index.ts": ["parseLine"],
  "app/[id]/page.tsx": [],
  ".github/ci.yml": [],
  "docs/my notes.md": [],
  "文档/说明.md": [],
  "bin/deploy": [],
  "bin/README.md": [],
};

const declarationsIn = (path: string) =>
  (FILES[path] ?? []).map((written) => {
    const [name = "", owner = ""] = written.split(".").reverse();
    return { path, name, owner, start: 1, line: 1, end: 1, mark: "" };
  });

const source: ProjectSource = {
  filesNamed: (name) => Object.keys(FILES).filter((path) => `/${path}`.endsWith(`/${name}`)),
  declarationsNamed: (name) =>
    Object.keys(FILES).flatMap((path) => declarationsIn(path).filter((each) => each.name === name)),
  declarationsIn,
  read: () => [],
};

test.each([
  ["Why does cartTotal round down?", "src/cart.ts cartTotal"],
  ["修复tax_rate的问题", "src/tax/index.ts tax_rate"],
  ["cart.total is off, and so is Tax::total", "src/cart.ts total, src/tax/index.ts total"],
  ["What do `Cart` and run() do?", "src/cart.ts Cart, src/cart.ts run"],
  ["parseLine in tax/index.ts", "src/tax/index.ts parseLine"],
  ["parseLine and tax_rate", "src/tax/index.ts parseLine, src/tax/index.ts tax_rate"],
  ["Write a README.md", ""],
  ['<file name="/shop/a.png"></file> Fix cartTotal', "src/cart.ts cartTotal"],
  ["Look at cart.ts.", "src/cart.ts"],
  ["See @src/cart.test.ts, (.github/ci.yml) and ./bin/deploy", "src/cart.test.ts, .github/ci.yml, bin/deploy"],
  [
    "Open `docs/my notes.md`, app/[id]/page.tsx and 文档/说明.md。",
    "docs/my notes.md, app/[id]/page.tsx, 文档/说明.md",
  ],
  ["src\\cart.ts(12,3): error", "src/cart.ts 12"],
  ['File "/shop/src/cart.ts", line 7', "src/cart.ts 7"],
  ["```\nat cartTotal (file:///shop/src/index.ts:40:2)\n```", "src/index.ts 40"],
  ["Run the total for the Cart, then `run` it", ""],
  ["parseLine and index.ts are wrong", ""],
  ["/elsewhere/src/cart.ts and https://example.com/src/cart.ts", ""],
  ['<file name="/shop/a.ts">\ncartTotal();\n</file>\nExplain this.', ""],
])("%j names %j", (request, expected) => {
  const found = matchesOf(mentionsIn(request), source, "/shop").map((match) => {
    if (match.kind === "file") return match.path;
    return `${match.path} ${match.kind === "line" ? match.line : match.declaration.name}`;
  });
  expect(found.join(", ")).toBe(expected);
});
