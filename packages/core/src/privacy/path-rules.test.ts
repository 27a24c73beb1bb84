import { expect, test } from "vitest";
import { PathRules } from "./path-rules.ts";
import { masked } from "./spans.ts";

const rules = new PathRules(
  {
    "deal/**": "local-only",
    ".env": "sensitive",
    "*.pem": "sensitive",
    "~/.ssh": "local-only",
    "my notes/": "internal",
    private: "internal",
  },
  { workingDirectory: "/home/me/private/shop", home: "/home/me" },
);
const levelOf = (name: string, values: Record<string, unknown>) =>
  rules.reachOfCall({ type: "toolCall", id: "", name, arguments: values }).level;

test.each([
  ["deal/a.txt", "local-only"],
  ["@./src/../DEAL/a.txt", "local-only"],
  ["/home/me/private/shop/api/.env", "sensitive"],
  ["/home/me/.ssh/id", "local-only"],
  ["deal\\a.txt", "local-only"],
  ["my notes/a b.txt", "internal"],
  ["src/dealer.ts", "normal"],
  [".env.example", "normal"],
])("reading %s is %s", (path, level) => expect(levelOf("read", { path })).toBe(level));

test.each([
  ["cat deal/a.txt | head", "local-only"],
  ["cd deal && cat a.txt", "local-only"],
  ["grep -r x deal", "local-only"],
  ["cat de*/*", "local-only"],
  ["wc -l <.env", "sensitive"],
  ["cat .env*", "sensitive"],
  ["cat .e*", "sensitive"],
  ["git show HEAD:deal/a.txt", "local-only"],
  [`python3 -c "print(open('certs/a.pem').read())"`, "sensitive"],
  ["cat $HOME/.ssh/id", "local-only"],
  ['cat "my notes/a.txt"', "internal"],
  ["cat src/*.ts; ls -a; npm test", "normal"],
  ["echo $((2 * 3))", "normal"],
])("the output of `%s` is %s", (command, level) => expect(levelOf("bash", { command })).toBe(level));

test("any tool's arguments may name a file, but a file's new text does not", () => {
  expect(levelOf("mcp_read", { files: [{ uri: "file:///home/me/.ssh/id" }] })).toBe("local-only");
  expect(levelOf("shell", { command: "cat a.txt", cwd: "deal" })).toBe("local-only");
  expect(levelOf("write", { path: ".gitignore", content: ".env" })).toBe("normal");
});

test.each([
  "src/a.ts:1:open\n./deal/a.txt:2:hidden\n./deal/a.txt-3-hidden\nsrc/b.ts:4:open",
  JSON.stringify({ hits: ["src/a.ts:1:open", 'deal/a.txt:2:"a" hidden', "src/b.ts:4:open"] }),
  JSON.stringify({ stdout: "src/a.ts:1:open\ndeal/a.txt:2:c:\\new hidden\nsrc/b.ts:4:open" }),
  "my-app/.env-1-hidden\nmy-app/.env:2:hidden\nsrc/a.ts:1:open\nsrc/a.ts-2-open",
  "diff --git a/a.ts b/a.ts\n+open\ndiff --git a/deal/a b/deal/a\n+hidden\n\n hidden\ndiff --git a/b b/b\n+open",
  "==> a.ts <==\nopen\n==> deal/a <==\r\nhidden\r\n==> b.ts <==\nopen",
  'open\n<file name="/home/me/.ssh/id">\nhidden\n</file>\nopen',
])("only a restricted file's part of a mixed output is withheld: %j", (output) => {
  expect(masked(output, rules.spansIn(output)).match(/open|hidden/g)).toEqual(["open", "open"]);
});
