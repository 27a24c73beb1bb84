import type { StoredRun } from "./stored-run.ts";
import { readStoredSummaries } from "./stored-summaries.ts";

export type SummaryKind =
  /** Made from raw messages alone. */
  | "segment"
  /** Joins its children, in order. */
  | "aggregate"
  /** Its one child, brought up to date with the raw messages after it. */
  | "update"
  /** Written by the runtime or by another extension, which did not record how. */
  | "imported";

/** An unbroken run of a branch's entries, both ends included. It takes the same room however long the run is. */
export interface SourceRange {
  firstId: string;
  lastId: string;
  count: number;
}

export interface SummaryNode {
  id: string;
  kind: SummaryKind;
  /** Zero for a node without children, and otherwise above them all. */
  level: number;
  children: string[];
  /** All that it stands for, its children's sources included. */
  sources: SourceRange | null;
  text: string;
  /** The compaction entry that holds it. */
  entryId: string;
  /** `provider/id`, if a model wrote it and that was recorded. */
  model?: string;
}

/** A compaction entry, as any runtime can give it. */
export interface StoredCompaction {
  entryId: string;
  summary: string;
  details: unknown;
  /** The messages before its cut, from the start of the branch. */
  replaced: SourceRange | null;
}

export type Compaction = { entryId: string; rootId: string } & (
  | { origin: "plimsoll"; run: StoredRun }
  | { origin: "ds4" | "runtime" }
);

export interface SummaryGraph {
  /** Children come before their parents. */
  nodes: Map<string, SummaryNode>;
  /** In the order of the branch. */
  compactions: Compaction[];
  /** What was damaged, and was left out. */
  problems: { entryId: string; message: string }[];
}

/** A node never changes once it is read, and a child must come before its parent, so the graph has no cycle. */
export function readSummaryGraph(stored: readonly StoredCompaction[]): SummaryGraph {
  const graph: SummaryGraph = { nodes: new Map(), compactions: [], problems: [] };
  for (const entry of stored) {
    const { compaction, nodes, problem } = readStoredSummaries(entry);
    const report = (message: string): number => graph.problems.push({ entryId: entry.entryId, message });
    if (problem) report(problem);
    graph.compactions.push(compaction);
    for (const node of nodes) {
      if (graph.nodes.has(node.id)) {
        report(`The summary ${node.id} is stored twice. The first one stands.`);
        continue;
      }
      const children = node.children.filter((id) => graph.nodes.has(id));
      if (children.length < node.children.length) report(`A child of the summary ${node.id} is not on this branch.`);
      const level = children.reduce((most, id) => Math.max(most, (graph.nodes.get(id)?.level ?? 0) + 1), 0);
      graph.nodes.set(node.id, { ...node, children, level });
    }
  }
  return graph;
}
