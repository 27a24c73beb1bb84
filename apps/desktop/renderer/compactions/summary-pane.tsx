import "../transcript/prose.css";
import type { CompactionView } from "@plimsoll/inspector/api/compaction-views";
import { type ComponentProps, type ReactNode, useMemo, useState } from "react";
import { SegmentedControl } from "../components/segmented-control.tsx";
import { Notice } from "../components/states.tsx";
import type { Branch } from "../cost/call-link.tsx";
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
    <div className="context-pane">
      <div className="pane-bar">
        <h2>Summary</h2>
        <SegmentedControl label="View of the summary" value={shown} options={VIEWS} onChange={(to) => show(to)} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section key={shown} className="summary-body" aria-label="Summary" tabIndex={0}>
        {notices.map((notice) => (
          <Notice key={notice} tone="warning">
            {notice}
          </Notice>
        ))}
        {shown === "graph" && <SummaryGraph nodes={nodes} entryId={view.entryId} branch={branch} />}
        {shown === "text" && passages.map((text) => <Markdown key={text} text={text} plugins={plugins} />)}
        {shown === "text" && passages.join("").trim() === "" && <p className="faint">The summary is empty.</p>}
      </section>
    </div>
  );
}
