import type { SummaryKind, SummaryNode } from "@plimsoll/core/compaction/graph";
import { type ReactNode, useMemo, useState } from "react";
import { Badge } from "../components/badge.tsx";
import { countOf } from "../format/numbers.ts";
import type { Branch } from "../session/call-link.tsx";
import { EntryLink } from "../session/entry-link.tsx";
import { Markdown } from "../transcript/markdown.tsx";

const KINDS: Record<SummaryKind, { name: string; meaning: string }> = {
  segment: { name: "Segment", meaning: "Made from the messages themselves." },
  aggregate: { name: "Aggregate", meaning: "Joins the summaries under it." },
  update: { name: "Update", meaning: "The summary under it, brought up to date." },
  imported: { name: "Whole summary", meaning: "Its writer did not record how it was made." },
};

interface GraphProps {
  nodes: SummaryNode[];
  /** The compaction on screen. */
  entryId: string;
  branch: Branch;
}

export function SummaryGraph({ nodes, entryId, branch }: GraphProps): ReactNode {
  const byId = useMemo(() => new Map(nodes.map((node) => [node.id, node])), [nodes]);
  return (
    <ul className="plain-list summary-graph" aria-label="Summary graph">
      {nodes[0] && <Node node={nodes[0]} byId={byId} entryId={entryId} branch={branch} isRoot />}
    </ul>
  );
}

type NodeProps = Omit<GraphProps, "nodes"> & { node: SummaryNode; byId: Map<string, SummaryNode>; isRoot?: boolean };

/** What an earlier compaction made starts closed, so a long chain of them draws one link at a time. */
function Node({ node, isRoot, ...shared }: NodeProps): ReactNode {
  const { byId, entryId, branch } = shared;
  const { kind, level, sources, children, model } = node;
  const isEarlier = node.entryId !== entryId;
  const [showsText, setShowsText] = useState(false);
  const [showsChildren, setShowsChildren] = useState(!isEarlier);
  return (
    <li>
      <div className="summary-node">
        <h3 className="run">
          {KINDS[kind].name} <span className="faint">level {level}</span>
          {isEarlier && <Badge>Earlier compaction</Badge>}
        </h3>
        <p className="muted">
          {KINDS[kind].meaning} {model && `By ${model}. `}
          {sources && (
            <>
              Spans {countOf(sources.count, "recorded message")}, from{" "}
              <EntryLink from={branch} entryId={sources.firstId}>
                the first
              </EntryLink>{" "}
              to{" "}
              <EntryLink from={branch} entryId={sources.lastId}>
                the last
              </EntryLink>
              .
            </>
          )}
          {isRoot && sources && " Replaced omits any that Pi had already withdrawn or compacted."}
        </p>
        <p className="run">
          <button type="button" className="link" aria-expanded={showsText} onClick={() => setShowsText(!showsText)}>
            {showsText ? "Hide" : "Show"} its text
          </button>
          {!showsChildren && children.length > 0 && (
            <button type="button" className="link" onClick={() => setShowsChildren(true)}>
              Show {countOf(children.length, "summary", "summaries")} under it
            </button>
          )}
        </p>
        {showsText && <Markdown text={node.text} />}
      </div>
      {showsChildren && children.length > 0 && (
        <ul className="plain-list">
          {children.map((id) => {
            const child = byId.get(id);
            return child && <Node key={id} node={child} {...shared} />;
          })}
        </ul>
      )}
    </li>
  );
}
