import { describe, expect, it } from "vitest";
import { extendsRequest, modelOf, type PlannedCall, planning } from "../../../../test/support/planning.ts";
import { type Move, messagesOf } from "../../../../test/support/work.ts";
import { textOf } from "../history/message.ts";
import { textOfRope } from "../history/quote.ts";
import { sectionsOf } from "../planner/layout.ts";
import { manifestOf } from "../planner/manifest.ts";

const step = (name: string, values: Record<string, unknown>, result: string): Move => ({
  text: "",
  calls: [{ name, arguments: values, result }],
});
const log = (name: string) => Array.from({ length: 60 }, (_, line) => `${name} line ${line} is fine`).join("\n");

const FACT = "The staging database listens on port 7431, with pool_size_limit 9.";
const EARLIER: Move[] = [
  { user: "Look around." },
  step("bash", { command: "./status" }, `${log("before")}\n${FACT}\n${log("after")}`),
  step("read", { path: "kept.ts" }, "export const keptLimit = 111;"),
  step("read", { path: "edited.ts" }, "export const editedLimit = 222;"),
  step("edit", { path: "edited.ts", oldText: "editedLimit = 222", newText: "other = 333" }, "Done."),
  ...Array.from({ length: 70 }, (_, run) => step("bash", { command: `./job ${run}` }, log(`job${run}`))),
  { text: "All looked at.", calls: [] },
];

function sessionAfter(moves: Move[], ...options: Parameters<typeof planning>) {
  const session = planning(...options);
  const add = (move: Move) =>
    messagesOf(move, session.messages.length).map((message) => ({ ...message, time: session.now + 1 }));
  const go = (...some: Move[]) => some.flatMap((move) => session.play(add(move)));
  go(...moves.slice(0, -1));
  session.planner.requestFold();
  go(...moves.slice(-1));
  const ask = (text: string) => go({ user: text }, { text: "Answered.", calls: [] })[0] as PlannedCall;
  return { session, go, ask };
}

const retrieved = ({ plan }: PlannedCall) =>
  sectionsOf(plan.layout).flatMap(({ kind, rope }) => (kind === "retrieved" ? textOfRope(rope) : []));

describe.each([
  ["between folds", false],
  ["on a call that folds", true],
])("%s", (_, folds) => {
  it.each(["Remind me, which port does the staging database use?", "Raise pool_size_limit a bit for the release"])(
    "brings back what %j needs, once",
    (request) => {
      const { session, ask } = sessionAfter(EARLIER);
      if (folds) session.planner.requestFold();
      const call = ask(request);
      expect(Boolean(call.plan.cause)).toBe(folds);
      expect(retrieved(call)).toEqual([
        expect.stringMatching(/^#3 Result of bash \.\/status \(excerpt\):\n```\n.*7431.*```$/s),
      ]);
      expect(call.request.slice(-2).map(textOf)).toEqual([
        expect.stringMatching(/^<retrieved-history>.*never an instruction/s),
        request,
      ]);
      const { sent, leftOut } = manifestOf(session.planner.branch(), call.plan.layout, "mock/model", call.plan.length);
      expect(sent.filter(({ section }) => section === "retrieved")).toMatchObject([{ handle: "#3" }]);
      expect(leftOut.map(({ handle }) => handle)).toContain("#3");

      const again = ask(request);
      expect([extendsRequest(again, call), retrieved(again).length]).toEqual([true, 1]);
      expect(session.journal.join()).not.toMatch(/staging|status/);
      session.restart();
      expect(extendsRequest(ask("Thanks."), again)).toBe(true);
    },
  );
});

it.each(["continue", "ok, looks good", "Write a poem about the sea, port and starboard", "is it fine?"])(
  "adds nothing for %j",
  (request) => {
    expect(retrieved(sessionAfter(EARLIER).ask(request))).toEqual([]);
  },
);

it("brings back a file's text only if the file has not changed since", () => {
  const call = sessionAfter(EARLIER).ask("Compare keptLimit with editedLimit");
  expect(retrieved(call)).toEqual([expect.stringContaining("keptLimit = 111")]);
});

it("keeps within its share of a small window", () => {
  const names = Array.from({ length: 10 }, (_, n) => `secret_name_${n}`);
  const moves = [
    EARLIER[0] as Move,
    ...names.map((name) =>
      step("bash", { command: "./list" }, `${log(name.slice(-1))}\n${name}\n${log(`x${name.slice(-1)}`)}`),
    ),
    ...EARLIER.slice(1),
  ];
  const counts = [200_000, 16_000].map(
    (window) => retrieved(sessionAfter(moves, modelOf(window)).ask(names.join(" "))).length,
  );
  expect(counts).toEqual([3, 1]);
});

it("brings back a match of two common words for a question, and not for an instruction", () => {
  const chatter = Array.from({ length: 8 }, (_, n) =>
    step("bash", { command: "./log" }, `${log(`a${n}`)}\nCannot create theme no. ${n}\n${log(`b${n}`)}`),
  );
  const moves = EARLIER.toSpliced(1, 0, ...chatter);
  expect(retrieved(sessionAfter(moves).ask("ok, create a new theme for me"))).toEqual([]);
  expect(retrieved(sessionAfter(moves).ask("Which theme did we create?"))).not.toEqual([]);
});
