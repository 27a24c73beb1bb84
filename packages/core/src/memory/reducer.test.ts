import { expect, test } from "vitest";
import { proofOf } from "./agreements.ts";
import { type Change, type MemoryEvent, parseEvent } from "./event.ts";
import { FactIndex } from "./fact-index.ts";
import { isMeantFor } from "./place.ts";
import { type Content, isInForce, type RecordOf, stateOf } from "./record.ts";
import { reduce } from "./reducer.ts";

const at = (time: number, change: Change): MemoryEvent => ({
  v: 1,
  id: `${change.target}:${time}`,
  at: time,
  ...change,
});
const fact = (text: string, more = {}): Content => ({ kind: "fact", type: "fact", text, ...more });
const add = (target: string, content: Content) =>
  at(10, { op: "add", target, scope: { kind: "session" }, content, sources: [] });
const revise = (time: number, text: string) =>
  at(time, { op: "revise", target: "f", content: fact(text), sources: [] });
const wordings = (events: MemoryEvent[], time?: number) =>
  reduce(events, time)
    .records.get("f")
    ?.revisions.map(({ content }) => content.text);

test("corrections keep the history, in whatever order and however often they are read", () => {
  const events = [add("f", fact("pnpm")), revise(20, "Bun"), revise(30, "Deno")];
  expect(wordings([...events.toReversed(), ...events])).toEqual(["pnpm", "Bun", "Deno"]);
  expect(wordings(events, 15)).toEqual(["pnpm"]);
  expect(wordings(events, 5)).toBeUndefined();
});

test("a tombstone voids a record's past and its later events", () => {
  const events = [add("f", fact("pnpm")), at(15, { op: "remove", target: "f" }), revise(20, "Bun")];
  expect([wordings(events), wordings(events, 12)]).toEqual([undefined, undefined]);
});

test("an event of the first format still reads, and a later one is told from damage", () => {
  const line =
    '{"v":1,"id":"e","at":5,"op":"add","target":"p","scope":{"kind":"project","path":"/a"},"content":{"kind":"pin","text":"x"},"sources":[{"speaker":"user","via":"command"}]}';
  expect(parseEvent({ ...JSON.parse(line), later: true })).toEqual(JSON.parse(line));
  expect([parseEvent({ v: 2 }), parseEvent({ v: 1 }), parseEvent(null)]).toEqual(["newer", "damaged", "damaged"]);
});

test("a change meant for a session reaches the forks made after it, and no others", () => {
  const unpinned = at(20, { op: "status", target: "p", status: "unpinned", session: "parent" });
  const lineages = [[["parent", 25]], [["parent", 15]], [["stranger", 25]]] as const;
  expect(lineages.map((each) => isMeantFor(unpinned, new Map(each)))).toEqual([true, false, false]);
});

test("a request gets the facts that bear on it and the latest preferences, until they expire", () => {
  const index = new FactIndex().follow(
    reduce([
      add("port", fact("The staging port is 4711")),
      add("cat", fact("The office cat is called Biscuit")),
      add("pnpm", fact("I prefer pnpm", { type: "preference" })),
      add("npm", fact("This week I prefer npm", { type: "temporary", validUntil: 100 })),
    ]),
  );
  const chosen = (request: string, now: number) =>
    index.choose(request, 8, (record) => isInForce(record, now)).map(({ record }) => record.id);
  expect(chosen("Deploy the new checkout page to staging, then run the smoke tests", 50)).toEqual([
    "port",
    "pnpm",
    "npm",
  ]);
  expect(chosen("ok, continue", 100)).toEqual(["pnpm"]);
});

test("an agreement needs both sides, and its todo item to be marked done without having been removed", () => {
  const binding = { kind: "todo", sessionId: "s", item: "Ship", entryId: "0" } as const;
  const events = [
    add("a", { kind: "agreement", text: "Tick Ship", binding }),
    at(11, { op: "accept", target: "a", by: "user" }),
  ];
  const agreement = () => reduce(events).records.get("a") as RecordOf<"agreement">;
  expect(stateOf(agreement(), 20)).toBe("proposed");
  events.push(at(12, { op: "accept", target: "a", by: "agent" }));
  expect(stateOf(agreement(), 20)).toBe("open");
  const lists = (...states: boolean[][]) =>
    states.map((list, index) => ({
      kind: "todo" as const,
      entryId: `${index}`,
      time: 20,
      items: list.map((isDone) => ({ text: "Ship", isDone })),
    }));
  expect(proofOf(agreement(), lists([false], [false], [true]))).toContain("marked done in entry 2");
  expect(proofOf(agreement(), lists([false], [], [false], [true]))).toBeUndefined();
});
