import { expect, it } from "vitest";
import { readSummaryGraph } from "./graph.ts";

const replaced = { firstId: "a", lastId: "z", count: 26 };
const entry = (entryId: string, details: unknown) => ({ entryId, summary: `text of ${entryId}`, details, replaced });
const ds4Node = (id: string, kind: string, graphLevel: number, childSummaryIds: string[] = []) => ({
  ...{ id, kind, graphLevel, childSummaryIds, content: `text of ${id}`, sourceEntryIds: ["b", "c", "d"] },
});
const ours = (...nodes: { id: string; children: string[] }[]) => ({
  plimsoll: {
    ...{ version: 1, method: "model", reason: "manual", model: "p/m", calls: 1, unquoted: 0 },
    nodes: nodes.map((node) => ({ ...node, kind: "update", sources: replaced })),
  },
});

it("joins Pi's summaries, both of DS4's schemas and ours in one graph", () => {
  const first = { schemaVersion: 1, summaryId: "one", sourceEntryIds: ["a", "b"], provider: "p", model: "m" };
  const embeddedNodes = [ds4Node("join", "aggregate", 1, ["one", "part"]), ds4Node("part", "segment", 0)];
  const second = { ...first, schemaVersion: 2, summaryId: "two", summaryKind: "task-state", embeddedNodes };
  const graph = readSummaryGraph([
    entry("c0", { readFiles: [] }),
    entry("c1", { ds4ContextEngine: first }),
    entry("c2", { ds4ContextEngine: { ...second, childSummaryIds: ["join"] } }),
    entry("c3", ours({ id: "three", children: ["two"] })),
  ]);

  expect([...graph.nodes.values()].map(({ id, kind, level, text }) => [id, kind, level, text])).toEqual([
    ["c0", "imported", 0, "text of c0"],
    ["one", "segment", 0, "text of c1"],
    ["part", "segment", 0, "text of part"],
    ["join", "aggregate", 1, "text of join"],
    ["two", "update", 2, "text of c2"],
    ["three", "update", 3, "text of c3"],
  ]);
  expect(graph.nodes.get("one")).toMatchObject({ model: "p/m", sources: { firstId: "a", lastId: "b", count: 2 } });
  expect(graph.compactions.map(({ origin }) => origin)).toEqual(["runtime", "ds4", "ds4", "plimsoll"]);
  expect(graph.problems).toEqual([]);
});

it("keeps the summary of an entry whose record is damaged or of a later version, and names the field", () => {
  const graph = readSummaryGraph([entry("c0", { plimsoll: { version: 2 } }), entry("c1", "another extension's")]);
  expect([...graph.nodes.values()].map(({ text }) => text)).toEqual(["text of c0", "text of c1"]);
  expect(graph.problems).toEqual([{ entryId: "c0", message: expect.stringContaining("details.plimsoll.version") }]);
});

it("lets no later entry change a node or close a cycle", () => {
  const graph = readSummaryGraph([
    entry("c0", ours({ id: "x", children: ["y"] }, { id: "y", children: ["x", "y"] })),
    entry("c1", ours({ id: "x", children: [] })),
  ]);
  expect([...graph.nodes.values()]).toMatchObject([
    { id: "x", children: [], entryId: "c0" },
    { id: "y", children: ["x"] },
  ]);
  expect(graph.problems).toHaveLength(3);
});
