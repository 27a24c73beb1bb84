import type { CompactionView } from "@plimsoll/inspector/api/compaction-views";
import { type ComponentProps, type ReactNode, useMemo, useState } from "react";
import { ScrollRegion } from "../components/scroll-region.tsx";
import { SegmentedControl } from "../components/segmented-control.tsx";
import { Warnings } from "../components/states.tsx";
import type { Branch } from "../session/call-link.tsx";
import { Markdown } from "../transcript/markdown.tsx";
import { markUnsourced } from "./mark-unsourced.ts";
import { SummaryGraph } from "./summary-graph.tsx";

const VIEWS = [
  { value: "text", label: "Text" },
  { value: "graph", label: "Graph" },
] as const;

export function SummaryPane({ view, branch }: { view: CompactionView; branch: Branch }): ReactNode {
  const [shown, show] = useState<"text" | "graph">("text");
  const { passages, unsourced, notices, nodes } = view;
  const plugins = useMemo((): ComponentProps<typeof Markdown>["plugins"] => [[markUnsourced, unsourced]], [unsourced]);
  return (
    <div className="pane">
      <div className="spread pane-bar">
        <h2>Summary</h2>
        <SegmentedControl label="View of the summary" value={shown} options={VIEWS} onChange={(to) => show(to)} />
      </div>
      <ScrollRegion key={shown} className="pane-content summary-body" label="Summary">
        <Warnings texts={notices} />
        {shown === "graph" && <SummaryGraph nodes={nodes} entryId={view.entryId} branch={branch} />}
        {shown === "text" && passages.map((text) => <Markdown key={text} text={text} plugins={plugins} />)}
        {shown === "text" && passages.join("").trim() === "" && <p className="faint">The summary is empty.</p>}
      </ScrollRegion>
    </div>
  );
}
