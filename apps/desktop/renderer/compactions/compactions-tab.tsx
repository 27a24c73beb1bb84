import "./compactions-tab.css";
import type { CompactionRow, CompactionView } from "@plimsoll/inspector/api/compaction-views";
import type { SessionView } from "@plimsoll/inspector/api/session-views";
import { FoldVertical } from "lucide-react";
import { memo, type ReactNode, useMemo } from "react";
import { useApi } from "../api/use-api.ts";
import { Select } from "../components/select.tsx";
import { EmptyState, Loaded } from "../components/states.tsx";
import { useSettled } from "../components/use-settled.ts";
import { countOf, formatCount } from "../format/numbers.ts";
import { formatDateTime } from "../format/time.ts";
import { choose } from "../routing/router.ts";
import type { Branch } from "../session/call-link.tsx";
import type { TabProps } from "../session/tabs.ts";
import { chosenCompaction } from "./chosen-compaction.ts";
import { CompactionFacts } from "./compaction-facts.tsx";
import { ReplacedEntries } from "./replaced-entries.tsx";
import { SummaryPane } from "./summary-pane.tsx";
import { SurvivalPane } from "./survival-pane.tsx";

export function CompactionsTab({ session, route: { key, leaf, entry, call }, replay }: TabProps): ReactNode {
  const query = useApi("compactions", { key, leafId: leaf });
  const branch = useMemo(() => ({ key, leaf }), [key, leaf]);
  return (
    <Loaded query={query}>
      {(rows) => {
        const chosen = chosenCompaction(rows, entry, call);
        if (!chosen) return <NoCompactions session={session} />;
        return (
          <>
            {replay && (
              <p className="compaction-recorded">
                This is the compaction as it was recorded. A replay writes no summaries.
              </p>
            )}
            <Chosen rows={rows} entryId={chosen.entryId} branch={branch} />
          </>
        );
      }}
    </Loaded>
  );
}

function NoCompactions({ session: { calls, branches } }: { session: SessionView }): ReactNode {
  const peak = calls.reduce((most, { tokens }) => Math.max(most, tokens), 0);
  return (
    <EmptyState icon={FoldVertical} title={`This ${branches.length > 1 ? "branch" : "session"} was never compacted`}>
      {peak > 0 && `Its largest prompt was ${countOf(peak, "token")}. `}
      When the window fills, or on <code>/compact</code>, Pi replaces older messages with a summary. This tab then shows
      what the summary kept, what it lost, and what the model had to fetch again.
    </EmptyState>
  );
}

function Chosen({ rows, entryId, branch }: { rows: CompactionRow[]; entryId: string; branch: Branch }): ReactNode {
  // A scrub passes many compactions, and only the one where it rests is worth judging.
  const input = { key: branch.key, leafId: branch.leaf, entryId: useSettled(entryId) };
  const query = useApi("compaction", input, { keepPrevious: true });
  const options = rows.map((row, index) => ({
    value: row.entryId,
    label: `${formatCount(index + 1)} of ${formatCount(rows.length)} · ${formatDateTime(row.time)}`,
  }));
  const pick = (entry: string): void =>
    choose({ entry, call: rows.find((row) => row.entryId === entry)?.nextCall ?? undefined });
  return (
    <div className="fill compactions-tab" aria-busy={query.data?.entryId !== entryId && !query.error}>
      <div className="spread compaction-heading">
        <p className="compaction-answer">{query.data?.headline}</p>
        {rows.length > 1 && <Select label="Compaction" value={entryId} options={options} onChange={pick} />}
      </div>
      <Loaded query={query} loading="Comparing the summary with what it replaced…">
        {(view) => <Compaction view={view} branch={branch} />}
      </Loaded>
    </div>
  );
}

const Compaction = memo(function Compaction({ view, branch }: { view: CompactionView; branch: Branch }): ReactNode {
  return (
    <>
      <CompactionFacts view={view} branch={branch} />
      <div className="panes compaction-panes" key={view.entryId}>
        <ReplacedEntries entries={view.replaced} branch={branch} />
        <SummaryPane view={view} branch={branch} />
        <SurvivalPane view={view} branch={branch} />
      </div>
    </>
  );
});
