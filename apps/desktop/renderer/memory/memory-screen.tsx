import "./memory-screen.css";
import type { ListedKind, MemoryRow, MemoryView } from "@plimsoll/inspector/memory/memory-views";
import { useMutation } from "@tanstack/react-query";
import { Download, Plus, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { callApi } from "../api/client.ts";
import { download } from "../api/download.ts";
import { useApi } from "../api/use-api.ts";
import { Button } from "../components/button.tsx";
import { FilterInput } from "../components/filter-input.tsx";
import { ScreenHeader } from "../components/screen-header.tsx";
import { SegmentedControl } from "../components/segmented-control.tsx";
import { EmptyState, Loaded, Notice, Warnings } from "../components/states.tsx";
import { useSettled } from "../components/use-settled.ts";
import { VirtualRows } from "../components/virtual-rows.tsx";
import { formatCount } from "../format/numbers.ts";
import { formatAgo } from "../format/time.ts";
import type { MemoryRoute } from "../routing/route.ts";
import { navigate } from "../routing/router.ts";
import { AddDialog } from "./add-dialog.tsx";
import { useJournalsFollowed } from "./memory-api.ts";
import { NoMemory } from "./no-memory.tsx";
import { hasEnded, KINDS, KindMark, StateBadge } from "./record-marks.tsx";
import { RecordPane } from "./record-pane.tsx";
import { RemoveDialog } from "./remove-dialog.tsx";

type Params = NonNullable<MemoryRoute["params"]>;

const LISTED: ListedKind[] = ["pin", "fact", "agreement", "trait"];
const ROW_HEIGHT = 56;

function go(params: Params): void {
  navigate({ screen: "memory", params }, { replace: true });
}

export function MemoryScreen({ route: { params = {} } }: { route: MemoryRoute }): ReactNode {
  useJournalsFollowed();
  const kind = LISTED.find((each) => each === params.kind);
  const filter = { kind, show: params.show ? ("all" as const) : undefined, query: useSettled(params.q) };
  const memory = useApi("memory", filter, { keepPrevious: true });
  return (
    <Loaded query={memory} loading="Reading what your sessions hold…">
      {(view) => <Memory view={view} params={{ ...params, kind }} />}
    </Loaded>
  );
}

function Memory({ view, params }: { view: MemoryView; params: Params }): ReactNode {
  const [isAdding, setAdding] = useState(false);
  const [removing, setRemoving] = useState<string>();
  const exporting = useMutation({ mutationFn: () => callApi("exportMemory", {}).then(download) });
  const isEmpty = LISTED.every((kind) => view.counts[kind].current + view.counts[kind].ended === 0);
  const chosen = params.record ?? view.rows[0]?.key;
  const add = (
    <Button variant="primary" onClick={() => setAdding(true)}>
      <Plus /> Add
    </Button>
  );
  const actions = !isEmpty && (
    <>
      <Button title="Save every record, with its history, as one file" onClick={() => exporting.mutate()}>
        <Download /> Export
      </Button>
      {add}
    </>
  );
  return (
    <div className="fill memory-screen">
      <ScreenHeader title="Memory" actions={actions} answer={view.answer} />
      {exporting.error && <Notice tone="danger">{exporting.error.message}</Notice>}
      <Warnings texts={view.notices} />
      {isEmpty ? (
        <NoMemory action={add} />
      ) : (
        <>
          <Filters counts={view.counts} params={params} />
          <div className="memory-panes">
            <div className="fill">
              <Records rows={view.rows} chosen={chosen} params={params} />
            </div>
            {chosen && (
              <RecordPane
                key={chosen}
                of={chosen}
                onChoose={(record) => go({ ...params, record })}
                onRemove={setRemoving}
              />
            )}
          </div>
        </>
      )}
      {isAdding && <AddDialog onAdded={(record) => go({ record })} onClose={() => setAdding(false)} />}
      {removing && (
        <RemoveDialog
          id={removing}
          onRemoved={() => go({ ...params, record: undefined })}
          onClose={() => setRemoving(undefined)}
        />
      )}
    </div>
  );
}

function Filters({ counts, params }: Pick<MemoryView, "counts"> & { params: Params }): ReactNode {
  const count = (kind: ListedKind): number => counts[kind].current + (params.show ? counts[kind].ended : 0);
  const kinds = LISTED.map((kind) => ({ value: kind, label: `${KINDS[kind].label}s ${formatCount(count(kind))}` }));
  const change = (changed: Params): void => go({ ...params, record: undefined, ...changed });
  return (
    <div className="memory-filters">
      <SegmentedControl
        label="Kind"
        value={params.kind ?? ""}
        options={[{ value: "", label: "All" }, ...kinds]}
        onChange={(kind) => change({ kind })}
      />
      <label className="field">
        <input
          type="checkbox"
          checked={Boolean(params.show)}
          onChange={({ target }) => change({ show: target.checked ? "all" : undefined })}
        />
        Show ended
      </label>
      <FilterInput
        label="Filter records"
        placeholder="Filter by words, project or id"
        value={params.q ?? ""}
        onChange={(q) => change({ q })}
      />
    </div>
  );
}

function Records({ rows, chosen, params }: { rows: MemoryRow[]; chosen?: string; params: Params }): ReactNode {
  const kind = LISTED.find((each) => each === params.kind);
  if (rows.length === 0) {
    const widen = <Button onClick={() => go({ show: "all" })}>Show everything</Button>;
    return kind && !params.q ? (
      <EmptyState icon={KINDS[kind].icon} title={`No ${kind}s`} action={widen}>
        {KINDS[kind].about}
      </EmptyState>
    ) : (
      <EmptyState icon={SearchX} title="No record matches" action={widen} />
    );
  }
  const now = Date.now();
  return (
    <VirtualRows label="Records" rows={rows} rowHeight={ROW_HEIGHT} revealKey={chosen}>
      {(row, tabIndex) => (
        <button
          type="button"
          className="choice memory-row"
          tabIndex={tabIndex}
          aria-current={row.key === chosen}
          data-ended={hasEnded(row.state)}
          onClick={() => go({ ...params, record: row.key })}
        >
          <KindMark kind={row.kind} />
          <span className="memory-row-text truncate">{row.text}</span>
          {row.state !== "active" && <StateBadge state={row.state} />}
          <span className="memory-row-facts truncate">
            {row.where} · {formatAgo(row.changedAt, now)}
            {row.revisions > 1 && ` · ${formatCount(row.revisions)} revisions`}
          </span>
        </button>
      )}
    </VirtualRows>
  );
}
