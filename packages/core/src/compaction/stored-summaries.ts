import * as z from "zod";
import type { Compaction, StoredCompaction, SummaryKind, SummaryNode } from "./graph.ts";
import { storedRunSchema } from "./stored-run.ts";

type Node = Omit<SummaryNode, "level">;

interface StoredSummaries {
  compaction: Compaction;
  /** Children first. */
  nodes: Node[];
  problem?: string;
}

const DS4_KINDS = {
  segment: "segment",
  aggregate: "aggregate",
  "task-state": "update",
  branch: "imported",
} as const satisfies Record<string, SummaryKind>;

const ds4Kind = z.enum(Object.keys(DS4_KINDS) as (keyof typeof DS4_KINDS)[]);
const ids = z.array(z.string());
const ds4Origin = { sourceEntryIds: ids, provider: z.string().optional(), model: z.string().optional() };
const ds4Node = z.object({
  ...ds4Origin,
  id: z.string().min(1),
  kind: ds4Kind,
  content: z.string(),
  childSummaryIds: ids,
  graphLevel: z.number(),
});
const ds4Root = { ...ds4Origin, summaryId: z.string().min(1) };
const ds4Schema = z.discriminatedUnion("schemaVersion", [
  z.object({ ...ds4Root, schemaVersion: z.literal(1) }),
  z.object({
    ...ds4Root,
    schemaVersion: z.literal(2),
    summaryKind: ds4Kind,
    childSummaryIds: ids,
    embeddedNodes: z.array(ds4Node),
  }),
]);

const detailsSchema = z
  .object({ plimsoll: storedRunSchema.optional(), ds4ContextEngine: ds4Schema.optional() })
  .nullish();

/** The nodes in one compaction entry. One whose record cannot be read still has its summary, as a single node. */
export function readStoredSummaries({ entryId, summary, details, replaced }: StoredCompaction): StoredSummaries {
  const parsed = detailsSchema.safeParse(details);
  const run = parsed.data?.plimsoll;
  if (run) {
    const model = run.method === "model" ? run.model : undefined;
    const nodes = run.nodes.map((node) => ({ ...node, text: node.text ?? summary, entryId, model }));
    return { compaction: { entryId, rootId: nodes.at(-1)?.id ?? entryId, origin: "plimsoll", run }, nodes };
  }
  const ds4 = parsed.data?.ds4ContextEngine;
  if (ds4) {
    const later = ds4.schemaVersion === 2 ? ds4 : undefined;
    const embedded = later?.embeddedNodes.toSorted((a, b) => a.graphLevel - b.graphLevel) ?? [];
    const [kind, childSummaryIds] = [later?.summaryKind ?? "segment", later?.childSummaryIds ?? []];
    const root = { ...ds4, id: ds4.summaryId, kind, content: summary, childSummaryIds };
    const nodes = [...embedded, root].map((node) => fromDs4(node, entryId));
    return { compaction: { entryId, rootId: root.id, origin: "ds4" }, nodes };
  }
  // Details that are not an object are another extension's own.
  const issue = parsed.error?.issues.find(({ path }) => path.length > 0);
  return {
    compaction: { entryId, rootId: entryId, origin: "runtime" },
    nodes: [{ id: entryId, kind: "imported", children: [], sources: replaced, text: summary, entryId }],
    problem: issue && `Its record cannot be read at details.${issue.path.join(".")}, so only its summary is shown.`,
  };
}

function fromDs4(node: Omit<z.output<typeof ds4Node>, "graphLevel">, entryId: string): Node {
  const { id, sourceEntryIds, provider, model } = node;
  const [firstId, lastId] = [sourceEntryIds[0], sourceEntryIds.at(-1)];
  return {
    id,
    kind: DS4_KINDS[node.kind],
    children: node.childSummaryIds,
    sources: firstId && lastId ? { firstId, lastId, count: sourceEntryIds.length } : null,
    text: node.content,
    entryId,
    model: provider && model ? `${provider}/${model}` : undefined,
  };
}
