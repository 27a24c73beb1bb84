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

  it.each([
    ["/home/u/shop", ["~/shop/a.ts", "@a.ts", "a.ts"]],
    ["C:\\Users\\u\\shop", ["c:/Users/u/shop/a.ts", "/c/Users/u/shop/a.ts", "~\\shop\\a.ts", ".\\a.ts"]],
  ])("in %s, knows one file by the names %j", (cwd, paths) => {
    const history = historyOf([{ text: "", calls: paths.map((path) => read(path, "a")) }]);
    expect(new Workspace(Branch.of(history), cwd).catchUp().files.size).toBe(1);
  });

  it.each([
    ["rm -r src", [true, false]],
    ["rm -r sr src/deep/a", [false, false]],
    ["cd / && git stash", [true, true]],
  ])("after %s, doubts just the files under that folder", (command, doubted) => {
    const { isDoubted } = after(read("src/deep/a.ts", "a"), read("src2/b.ts", "b"), bash(command));
    expect(["src/deep/a.ts", "src2/b.ts"].map(isDoubted)).toEqual(doubted);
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
    ["perl -0pi -e 's/a/b/' src/a.ts", true],
    ["sed -Ei 's/a/b/' src/a.ts", true],
    ["LC_ALL=C sed --in-place 's/a/b/' src/a.ts", true],
    ['for f in src/*; do sed -i s/a/b/ "$f"; done', true],
    ["rg -l a | xargs sed -i s/a/b/", true],
    ["find . -name '*.ts' -exec sed -i s/a/b/ {} +", true],
    ["git -C . checkout main", true],
    ["(cd docs && ls); rm src/a.ts", true],
    ["pushd src && rm a.ts", true],
    ["(cd docs && rm src/a.ts)", false],
    ["perl -0pi -e 's/a/b/' src/b.ts", false],
    ["cp src/a.ts src/b.ts", false],
    ["mv docs/* old/", false],
    ["git checkout -b topic && git stash list", false],
    ["npm test 2>&1 > log.txt", false],
  ])("after `%s`, doubt about a file is %s", (command, doubted) => {
    expect(after(read("src/a.ts", "a"), bash(command)).isDoubted("src/a.ts")).toBe(doubted);
  });

  it("takes neither a blocked command's here-document nor a complaint for a file's text", () => {
    const blocked = { ...bash("cat > a.ts <<'END'\nnew\nEND", "Blocked by the user."), isError: true };
    const missing = bash("cat a.ts | head -50", "cat: a.ts: No such file or directory\n");
    expect(after(read("a.ts", "old"), blocked, missing).known("a.ts")).toEqual([[1, "old"]]);
  });

  it.each([
    ["cat > a.ts <<'END'\na\nEND\nnpx prettier --write a.ts", true],
    ["cat a.ts && echo b >> a.ts", true],
    ["echo a >> a.ts && cat a.ts", false],
  ])("after `%s`, doubt about the text that it gave is %s", (command, doubted) => {
    const file = after(bash(command, "a\n")).workspace.files.get("/shop/a.ts");
    expect(file?.fragments[0]?.lines.every(({ seenAt }) => seenAt < file.changedAt)).toBe(doubted);
  });

  it.each([
    ["apply_patch", { input: "*** Update File: a.ts" }, true],
    ["multi_edit", { file_path: "a.ts" }, true],
    ["edit", { file_path: "a.ts", old_string: "a", new_string: "b" }, true],
    ["powershell", { command: "Set-Content .\\a.ts b" }, true],
    ["powershell", { command: "npm test" }, false],
    ["todo_write", { todos: [] }, false],
    ["grep", { path: "a.ts" }, false],
  ])("after the tool %s with %j, doubt about a file is %s", (name, values, doubted) => {
    const seen = { name: "read", arguments: { file_path: "a.ts" }, result: "a" };
    expect(after(seen, { name, arguments: values, result: "Done." }).isDoubted("a.ts")).toBe(doubted);
  });

  it("doubts a file after the user's own command changes it", () => {
    const { workspace, isDoubted } = after(read("a.ts", "a"));
    const content = [{ type: "text" as const, text: "Ran `git restore a.ts`\n(no output)" }];
    workspace.branch.append({ role: "note", source: "shell", id: "shell", time: 1, content });
    workspace.catchUp();
    expect(isDoubted("a.ts")).toBe(true);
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
