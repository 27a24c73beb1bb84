import type { Reply } from "../../test/support/provider.ts";

type Edit = [oldText: string, newText: string];

/** One change to the sample project, made test first. Pi's tools really run, so the edits must apply in order. */
export interface Task {
  title: string;
  request: string;
  thought: string;
  module: string;
  subject: string;
  /** The body of a test that fails until the fix is in. */
  check: string;
  diagnosis: string;
  /** A first try that does not pass, and what is learned from it. */
  misstep?: { edit: Edit; lesson: string };
  fix: Edit[];
  /** Whether the whole statement is read on the way. */
  readsData?: boolean;
  conclusion: string;
}

export const read = (path: string): ToolUse => ({ name: "read", arguments: { path } });
export const bash = (command: string): ToolUse => ({ name: "bash", arguments: { command } });
export const fenced = (language: string, code: string): string => `\`\`\`${language}\n${code}\n\`\`\``;
export const DATA = "data/statement.csv";

interface ToolUse {
  name: string;
  arguments: Record<string, unknown>;
}

function edit(path: string, edits: Edit[]): ToolUse {
  return { name: "edit", arguments: { path, edits: edits.map(([oldText, newText]) => ({ oldText, newText })) } };
}

const BEFORE_TEST = [
  "I'll pin this down with a test first.",
  "A failing test first.",
  "Let me reproduce it in a test.",
];
const AFTER_FIX = ["That passes. Now the whole suite.", "Green. Checking that nothing else moved.", undefined];
const BEFORE_DOCS = [undefined, "The README should say so too.", undefined, "One line for the README."];

/** The model's replies while it does the task. `turn` varies the small talk. */
export function repliesFor(task: Task, turn: number): Reply[] {
  const source = `src/${task.module}.js`;
  const testFile = `test/${task.title.toLowerCase().replace(/\W+/g, "-")}.test.js`;
  const content = `import assert from "node:assert/strict";
import { test } from "node:test";
import { ${task.subject} } from "../${source}";

test(${JSON.stringify(task.title)}, () => {
  ${task.check.replaceAll("\n", "\n  ")}
});
`;
  const runTest = bash(`node --test --test-reporter=spec ${testFile}`);
  const pick = (lines: (string | undefined)[]): string | undefined => lines[turn % lines.length];
  const { misstep } = task;
  return [
    { thinking: task.thought, calls: [bash(`grep -rnE "${task.subject.replace(", ", "|")}" src`)] },
    { calls: task.module === "report" ? [read(source)] : [read(source), read("src/report.js")] },
    ...(task.readsData ? [{ text: "Let me see what the real statement holds.", calls: [read(DATA)] }] : []),
    { text: pick(BEFORE_TEST), calls: [{ name: "write", arguments: { path: testFile, content } }] },
    { calls: [runTest] },
    { text: task.diagnosis, calls: [edit(source, misstep ? [misstep.edit] : task.fix)] },
    { calls: [runTest] },
    ...(misstep
      ? [{ text: misstep.lesson, calls: [read(source)] }, { calls: [edit(source, task.fix)] }, { calls: [runTest] }]
      : []),
    { text: pick(AFTER_FIX), calls: [bash("node --test --test-reporter=spec")] },
    { calls: [bash(`node src/cli.js ${turn % 3 === 1 ? `list ${DATA} | head -n 200` : `report ${DATA}`}`)] },
    { text: pick(BEFORE_DOCS), calls: [read("README.md")] },
    { calls: [edit("README.md", [["## Behaviour\n", `## Behaviour\n\n- ${task.title}.`]])] },
    { calls: [bash(`git add -A && git diff --cached && git commit -qm "${task.title}"`)] },
    task.conclusion,
  ];
}
