import { describe, expect, it } from "vitest";
import { type Call, historyOf, messagesOf, movesOf, Project } from "../../../../test/support/work.ts";
import { Branch } from "../history/branch.ts";
import { textOfRope } from "../history/quote.ts";
import { Workspace } from "./workspace.ts";

const bash = (command: string, result = "(no output)"): Call => ({ name: "bash", arguments: { command }, result });
const read = (path: string, result: string, offset?: number): Call => ({
  name: "read",
  arguments: { path, offset },
  result,
});
const edit = (path: string, fields: object, isError = false): Call => ({
  name: "edit",
  arguments: { path, ...fields },
  result: "",
  isError,
});

function after(...calls: Call[]) {
  const workspace = new Workspace(
    Branch.of(historyOf(calls.map((call) => ({ text: "", calls: [call] })))),
    "/shop",
  ).catchUp();
  const known = (path: string) =>
    workspace.files
      .get(`/shop/${path}`)
      ?.fragments.map(({ start, lines }) => [start, lines.map(({ text }) => text).join("\n")]);
  const isDoubted = (path: string) => (workspace.files.get(`/shop/${path}`)?.changedAt ?? -1) >= 0;
  return { workspace, known, isDoubted };
}

describe("the known text of files", () => {
  it("holds a file once, however often and however it was read", () => {
    const text = "one\ntwo\nthree\n";
    const { known } = after(
      read("a.ts", text),
      read("/shop/a.ts", text),
      bash("cat ./a.ts", text),
      bash("cd src && head -2 ../a.ts", "one\ntwo\n"),
    );
    expect(known("a.ts")).toEqual([[1, text]]);
  });

  it("joins neighbouring reads, keeps gaps, and leaves out the tool's footer", () => {
    const { known } = after(
      read("a.ts", "b\nc\n\n[9 more lines in file. Use offset=4 to continue.]", 2),
      bash("sed -n '4,5p' a.ts", "d\ne\n"),
      bash("grep -n i a.ts", "9:i\n"),
    );
    expect(known("a.ts")).toEqual([
      [2, "b\nc\nd\ne"],
      [9, "i"],
    ]);
  });

  it.each([
    ["oldText and newText", { oldText: "wo\nth", newText: "en\nx\nf" }],
    [
      "edits",
      {
        edits: [
          { oldText: "wo", newText: "en\nx" },
          { oldText: "th", newText: "f" },
        ],
      },
    ],
    ["edits as JSON text", { edits: JSON.stringify([{ oldText: "wo\nth", newText: "en\nx\nf" }]) }],
  ])("applies an edit given as %s, and renumbers what follows", (_, fields) => {
    const { known } = after(
      bash("sed -n 1,3p a.ts", "one\ntwo\nthree\n"),
      bash("sed -n 8p a.ts", "eight\n"),
      edit("a.ts", fields),
    );
    expect(known("a.ts")).toEqual([
      [1, "one\nten\nx\nfree"],
      [9, "eight"],
    ]);
  });

  it("matches each of a call's replacements against the text before the call", () => {
    const edits = [
      { oldText: "a", newText: "b" },
      { oldText: "b", newText: "c" },
    ];
    expect(after(read("a.ts", "a\nb"), edit("a.ts", { edits })).known("a.ts")).toEqual([[1, "b\nc"]]);
  });

  it("edits a CRLF file as Pi does, and ignores an edit that failed", () => {
    const { known } = after(
      read("a.ts", "a\r\nb\r\nc"),
      edit("a.ts", { oldText: "a\nb", newText: "x" }),
      edit("a.ts", { oldText: "c", newText: "y" }, true),
    );
    expect(known("a.ts")).toEqual([[1, "x\nc"]]);
  });

  it("takes a here-document as a write, unless the shell would expand it", () => {
    expect(after(bash("cat > a.ts <<'END'\nlet a = `$b`;\nEND\nls")).known("a.ts")).toEqual([[1, "let a = `$b`;\n"]]);
    expect(after(bash("cat > a.ts <<END\nlet a = $b;\nEND")).known("a.ts")).toBeUndefined();
  });

  it("tells a hyphen in a path from the one that marks a context line", () => {
    const { known } = after(
      bash("rg -n -B1 total", "src/v-2-cart.ts-6-before\nsrc/v-2-cart.ts:7:total\n--\nb.ts:1:total\n"),
    );
    expect([known("src/v-2-cart.ts"), known("b.ts")]).toEqual([[[6, "before\ntotal"]], [[1, "total"]]]);
  });

  it("keeps output that it cannot place under its command", () => {
    const { workspace } = after(
      bash("cat a.ts b.ts", "a\nb\n"),
      bash("git diff", "+a\n"),
      bash("cat $FILE", "a\n"),
      bash("npm test", "ok\n"),
    );
    expect([[...workspace.files.keys()], [...workspace.printouts.keys()]]).toEqual([
      [],
      ["cat a.ts b.ts", "git diff", "cat $FILE"],
    ]);
  });

  it.each([
    ["sed -i 's/a/b/' src/a.ts", true],
    ["cd src && echo x >> a.ts", true],
    ["sed -i '' 's/a/b/' src/*.ts", true],
    ["git stash", true],
    ["npx prettier --write .", true],
    ["python3 - <<'END'\nopen('src/a.ts', 'w').write('')\nEND", true],
    ["cp src/a.ts src/b.ts", false],
    ["mv docs/* old/", false],
    ["git checkout -b topic && git stash list", false],
    ["npm test 2>&1 > log.txt", false],
  ])("after `%s`, doubt about a file is %s", (command, doubted) => {
    expect(after(read("src/a.ts", "a"), bash(command)).isDoubted("src/a.ts")).toBe(doubted);
  });

  it("doubts the rest of a file when a part of it reads differently", () => {
    expect(after(read("a.ts", "a\nb\nc"), bash("sed -n 2p a.ts", "x\n")).isDoubted("a.ts")).toBe(true);
  });

  it("never holds as certain any text or line number that is not the file's", () => {
    let certain = 0;
    for (let seed = 1; seed <= 120; seed++) {
      const project = new Project(seed);
      const workspace = new Workspace(new Branch(), "/shop");
      for (const move of movesOf(project, { seed, steps: 80, scripts: seed % 2 ? 0.05 : 0 })) {
        for (const message of messagesOf(move, workspace.branch.length)) workspace.branch.append(message);
        for (const [key, file] of workspace.catchUp().files) {
          const path = key.slice("/shop/".length);
          for (const fragment of file.fragments) {
            if (fragment.lines.some((line) => line.seenAt < file.changedAt)) continue;
            const text = fragment.lines.map((line) => textOfRope(line.rope)).join("\n");
            const from = (fragment.start ?? 1) - 1;
            const truth = file.isExact(fragment)
              ? project.lines(path).slice(from, from + fragment.lines.length)
              : project.lines(path);
            if (!truth.join("\n").includes(text))
              expect.fail(`Seed ${seed}, message ${workspace.branch.length}: ${path} does not hold\n${text}`);
            certain++;
          }
        }
      }
    }
    expect(certain).toBeGreaterThan(10_000);
  });
});
